use photofinish_protocol::{Crew, Loss, Reply, Request, Watched};
use photofinish_report::options::{Options, Progress, Strategy};
use photofinish_report::{Doubt, Finding, Outcome, Report, Verdict};

const HELPER: usize = 1;

fn progress(executions: u64, seconds: f64) -> Reply {
    Reply::Progress(Progress {
        executions,
        seconds,
        ..Progress::default()
    })
}

fn report(executions: u64, finding: Option<Verdict>, doubts: &[Doubt]) -> Box<Report> {
    let mut report = Report::new(0);
    report.search.executions = executions;
    report.outcomes.push(Outcome::default());
    report.findings.extend(finding.map(|kind| Finding {
        kind,
        ..Finding::default()
    }));
    report.judge(doubts);
    report.into()
}

fn after_a_second(options: Options, jobs: usize) -> (Crew, Vec<(usize, Request)>) {
    let mut crew = Crew::new(&Request::for_report("pass".into(), None, options), jobs);
    crew.hear(Crew::LEADER, progress(5, 0.05), 0.05);
    assert_eq!(crew.recruit(), []);
    crew.hear(Crew::LEADER, progress(100, 1.0), 1.0);
    let recruits = crew.recruit();
    assert_eq!(crew.recruit(), []);
    (crew, recruits)
}

fn with_helper() -> Crew {
    let (mut crew, _) = after_a_second(Options::default(), 2);
    crew.hear(HELPER, progress(30, 0.5), 1.5);
    crew
}

fn last(watched: Watched) -> (Verdict, u64) {
    match watched {
        Watched::Finished(report) => (report.verdict, report.search.executions),
        other => panic!("{other:?}"),
    }
}

#[test]
fn each_other_core_gets_its_own_share_of_the_time_that_is_left() {
    let (_, recruits) = after_a_second(Options::default(), 3);
    let asked = recruits.iter().map(|(member, request)| {
        let options = request.options();
        (*member, options.share, options.seconds)
    });
    assert_eq!(
        Vec::from_iter(asked),
        [(1, 1, Some(9.0)), (2, 2, Some(9.0))]
    );
}

#[test]
fn a_budget_in_runs_and_a_search_by_dpor_have_one_engine() {
    let in_runs = Options {
        executions: Some(1_000_000),
        ..Options::default()
    };
    let by_dpor = Options {
        strategy: Strategy::Dpor,
        ..Options::default()
    };
    for options in [in_runs, by_dpor] {
        assert_eq!(after_a_second(options, 8).1, []);
    }
}

#[test]
fn a_helpers_failure_ends_the_search() {
    let failed = Reply::Report(report(40, Some(Verdict::Fails), &[Doubt::StoppedAtBug]));
    assert_eq!(
        last(with_helper().hear(HELPER, failed, 2.0)),
        (Verdict::Fails, 140)
    );
}

#[test]
fn a_finding_that_a_helper_is_still_explaining_outweighs_a_proof() {
    let mut crew = with_helper();
    let found = report(30, Some(Verdict::Varies), &[Doubt::Unfinished]);
    assert_eq!(
        crew.hear(HELPER, Reply::Fallback(found), 2.0),
        Watched::Nothing
    );
    let proof = Reply::Report(report(200, None, &[]));
    assert_eq!(last(crew.hear(Crew::LEADER, proof, 3.0)).0, Verdict::Varies);
}

#[test]
fn a_helper_that_dies_costs_only_its_share() {
    for (doubts, expected) in [
        (vec![], (Verdict::Safe, 200)),
        (vec![Doubt::TimeLimit(10.0)], (Verdict::Inconclusive, 230)),
    ] {
        let mut crew = with_helper();
        assert_eq!(
            crew.hear(HELPER, Reply::Lost(Loss::Memory), 2.0),
            Watched::Nothing
        );
        let own = Reply::Report(report(200, None, &doubts));
        assert_eq!(last(crew.hear(Crew::LEADER, own, 3.0)), expected);
    }
}

#[test]
fn a_helper_cannot_say_safe() {
    let mut crew = with_helper();
    let proof = Reply::Report(report(30, None, &[]));
    assert_eq!(crew.hear(HELPER, proof, 2.0), Watched::Nothing);
    let own = Reply::Report(report(200, None, &[Doubt::TimeLimit(10.0)]));
    assert_eq!(
        last(crew.hear(Crew::LEADER, own, 3.0)).0,
        Verdict::Inconclusive
    );
}
