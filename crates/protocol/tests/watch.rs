use photofinish_protocol::{Loss, Reply, Request, Watch, Watched};
use photofinish_report::options::{Options, Progress};
use photofinish_report::{Finding, Guard, Outcome, Report, Verdict};

const LOSSES: [Loss; 6] = [
    Loss::Overran,
    Loss::Stopped,
    Loss::Memory,
    Loss::Stack,
    Loss::Crash(String::new()),
    Loss::Download(String::new()),
];

/// The replies come a second apart, and then the engine is lost.
fn salvaged(replies: Vec<Reply>, loss: Loss) -> Report {
    let request = Request::for_report(String::new(), None, Options::default());
    let mut watch = Watch::new(&request);
    let all = [vec![Reply::Started], replies, vec![Reply::Lost(loss)]].concat();
    let heard = (all.into_iter().zip(100..)).map(|(reply, now)| watch.hear(reply, now.into()));
    match Vec::from_iter(heard).pop() {
        Some(Watched::Salvaged(report)) => report,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_crash_is_photofinishs_own_fault() {
    let report = salvaged(vec![], Loss::Crash("signal: 11".into()));
    let error = report.error.unwrap();
    assert_eq!(report.verdict, Verdict::Error);
    assert!(error.internal && error.message.ends_with("signal: 11"));
}

#[test]
fn a_finding_outlives_the_engine() {
    for loss in LOSSES {
        let finding = Finding {
            kind: Verdict::Varies,
            ..Finding::default()
        };
        let partial = Report {
            findings: vec![finding.clone()],
            ..Report::new(0)
        };
        let report = salvaged(vec![Reply::Partial(partial.into())], loss);
        assert_eq!((report.verdict, report.error), (Verdict::Varies, None));
        assert_eq!(report.findings, [finding]);
    }
}

#[test]
fn a_lost_engine_is_never_safe() {
    for loss in LOSSES {
        let mut partial = Report::new(0);
        partial.outcomes.push(Outcome::default());
        partial.judge(&[]);
        assert_eq!(partial.verdict, Verdict::Safe);
        let report = salvaged(vec![Reply::Partial(partial.into())], loss);
        assert!(report.verdict != Verdict::Safe && !report.search.exhaustive);
    }
}

#[test]
fn an_overrun_says_how_far_the_search_got() {
    let stuck = salvaged(vec![], Loss::Overran);
    assert_eq!(stuck.verdict, Verdict::Inconclusive);
    assert!(stuck.coverage.contains("one long operation"));

    let progress = Progress {
        states: 0,
        executions: 40,
        ..Progress::default()
    };
    let late = salvaged(vec![Reply::Progress(progress)], Loss::Overran);
    assert_eq!(
        late.coverage,
        "Nothing went wrong in 40 runs, but that is no proof: the time limit of 10 s was reached."
    );
    assert_eq!(late.search.seconds, 2.0);
}

#[test]
fn a_fallback_is_shown_only_if_the_engine_is_lost() {
    let guards = vec![Guard::default()];
    let fallback = Reply::Fallback(Box::new(Report {
        guards: guards.clone(),
        ..Report::new(0)
    }));
    let request = Request::for_report(String::new(), None, Options::default());
    assert_eq!(
        Watch::new(&request).hear(fallback.clone(), 0.0),
        Watched::Nothing
    );
    assert_eq!(salvaged(vec![fallback], Loss::Overran).guards, guards);
}
