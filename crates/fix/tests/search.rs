//! The order of trials and what is accepted, with checks that are made up. The rewrites themselves are
//! tested with the engine, as their clues come from runs.

use photofinish_explain::diagnose::Site;
use photofinish_explain::diagnose::clues::Clues;
use photofinish_explain::diagnose::remedy::Remedy;
use photofinish_fix::{Accepted, Judge, Length, Trial, as_pasted, search};
use photofinish_report::recording::{Path, Span};
use photofinish_report::{Finding, Outcome, Report, Sequential, Verdict};

const SCRIPT: &str = "\
import threading
lock = threading.Lock()
def twice():
    with lock:
        print(1)
        again()
        print(2)
";

/// Its patches are an `RLock`, and then the larger one that ends the block sooner.
fn clues() -> Clues {
    let site = |line, column| Site {
        line,
        span: Span {
            line,
            column,
            end_line: line,
            end_column: column + 4,
        },
    };
    let remedy = Remedy::ReleaseBeforeRetaking {
        lock: Path::of("lock"),
        taken: site(4, 9),
        again: site(6, 8),
        may_be_reentrant: true,
    };
    Clues {
        remedy: Some(remedy),
        uses: Vec::new(),
    }
}

fn report(verdict: Verdict) -> Report {
    let mut report = Report {
        verdict,
        outcomes: vec![Outcome::default()],
        ..Report::new(0)
    };
    report.search.can_go_on = verdict == Verdict::Inconclusive;
    report
        .findings
        .extend(verdict.is_finding().then(|| Finding {
            kind: verdict,
            ..Finding::default()
        }));
    report
}

#[derive(Default)]
struct Scripted {
    answers: Vec<Report>,
    strays: bool,
    /// Whether each was of the `RLock`, and how long it was.
    trials: Vec<(bool, Length)>,
    accepted: Vec<(String, Verdict)>,
}

impl Judge for Scripted {
    fn check(&mut self, source: &str, length: Length) -> Option<Trial> {
        let report = self.answers.get(self.trials.len())?.clone();
        self.trials.push((source.contains("RLock"), length));
        Some(Trial {
            report,
            clues: None,
        })
    }

    fn keeps_outcomes(&mut self) -> bool {
        !self.strays
    }

    fn accept(&mut self, best_first: &[Accepted]) {
        self.accepted = Vec::from_iter(
            best_first
                .iter()
                .map(|it| (it.title.clone(), it.report.verdict)),
        );
    }
}

fn searched(mut judge: Scripted) -> Scripted {
    search(SCRIPT, &report(Verdict::Deadlock), &clues(), 1, &mut judge);
    judge
}

fn answering(verdicts: &[Verdict]) -> Scripted {
    Scripted {
        answers: verdicts.iter().copied().map(report).collect(),
        ..Scripted::default()
    }
}

#[test]
fn the_smallest_that_is_proved_ends_the_search() {
    let judge = searched(answering(&[Verdict::Safe, Verdict::Safe]));
    assert_eq!(judge.trials, [(true, Length::Brief)]);
    assert_eq!(
        judge.accepted,
        [("Make lock re-entrant".into(), Verdict::Safe)]
    );
}

#[test]
fn a_larger_one_that_is_proved_beats_one_that_is_not() {
    let judge = searched(answering(&[Verdict::Inconclusive, Verdict::Safe]));
    assert_eq!(
        judge.accepted,
        [("Release lock sooner".into(), Verdict::Safe)]
    );
}

#[test]
fn one_that_is_only_tested_has_had_a_full_trial() {
    use Verdict::{Fails, Inconclusive};
    let judge = searched(answering(&[Inconclusive, Fails, Inconclusive]));
    assert_eq!(judge.trials.last(), Some(&(true, Length::Full)));
    assert_eq!(
        judge.accepted,
        [("Make lock re-entrant".into(), Inconclusive)]
    );
    assert_eq!(
        searched(answering(&[Inconclusive, Fails, Fails])).accepted,
        []
    );
    assert_eq!(searched(answering(&[Inconclusive, Fails])).accepted, []);
}

#[test]
fn nothing_is_accepted_that_breaks_or_only_hides_the_bug() {
    let idle = Report {
        sequential: Some(Sequential::default()),
        ..report(Verdict::Safe)
    };
    let endless = Report {
        outcomes: Vec::new(),
        ..report(Verdict::Inconclusive)
    };
    let broken = [
        Verdict::Fails,
        Verdict::Deadlock,
        Verdict::Hang,
        Verdict::Error,
    ]
    .map(report);
    for answer in broken.into_iter().chain([idle, endless]) {
        let judge = searched(Scripted {
            answers: vec![answer; 4],
            ..Scripted::default()
        });
        assert_eq!((judge.trials.len(), judge.accepted), (2, Vec::new()));
    }
    let straying = Scripted {
        strays: true,
        ..answering(&[Verdict::Safe; 2])
    };
    assert_eq!(searched(straying).accepted, []);
}

#[test]
fn each_old_line_keeps_its_own_ending() {
    let patched = as_pasted(
        "a = 1\r\nb = 2\nc = 3\r",
        "a = 1\nb = 2\nc = 3\n",
        "a = 1\nb = 2\nd = 4\nc = 3\n",
    );
    assert_eq!(patched, "a = 1\r\nb = 2\nd = 4\r\nc = 3\r");
}
