//! Several engines on one check.
//!
//! The *leader* makes the search that a lone engine would. If that is not soon over, each other core
//! gets a *helper*, which samples schedules by a seed of its own, under the same random values. What it
//! runs is its *share*.
//!
//! Invariant: a share adds runs and findings, and never coverage. So only the leader can say `safe`,
//! and a helper that is lost costs only the runs that it would have made.
//!
//! The leader is at run 4,000 when a helper's 3,000th fails. The report is the helper's, with 7,000
//! runs. Had none failed by the time limit, it would be the leader's, with the runs of both.

use photofinish_report::options::{Options, Progress, Strategy};
use photofinish_report::{Report, Verdict};

use crate::messages::{Loss, Reply, Request};
use crate::watch::{Watch, Watched};

/// An engine takes a while to start, and most searches are over by then.
const HELP_AFTER_SECONDS: f64 = 0.25;
/// With fewer, the runs are so long that each helper would take much memory and add little.
const HELP_AFTER_RUNS: u64 = 20;

#[derive(Debug)]
pub struct Crew {
    request: Request,
    leader: Watch,
    progress: Progress,
    /// The most serious verdict that the leader has shown.
    shown: Verdict,
    vacancies: usize,
    helpers: Vec<Helper>,
}

#[derive(Debug)]
struct Helper {
    watch: Watch,
    runs: u64,
    report: Option<Report>,
}

impl Crew {
    pub const LEADER: usize = 0;

    /// `jobs` counts the leader.
    pub fn new(request: &Request, jobs: usize) -> Self {
        let options = request.options();
        // A budget in runs promises the same report on any machine, and helpers go by the clock.
        let can_share = matches!(request, Request::Check { .. })
            && options.executions.is_none()
            && !options.all
            && !matches!(options.strategy, Strategy::Dpor | Strategy::Reductions);
        Self {
            request: request.clone(),
            leader: Watch::new(request),
            progress: Progress::default(),
            shown: Verdict::Inconclusive,
            vacancies: if can_share { jobs.saturating_sub(1) } else { 0 },
            helpers: Vec::new(),
        }
    }

    /// The requests for engines to start now, each with the member that its replies are from.
    pub fn recruit(&mut self) -> Vec<(usize, Request)> {
        let Progress {
            seconds,
            executions,
            ..
        } = self.progress;
        let (Request::Check { source, options }, true) = (
            &self.request,
            seconds >= HELP_AFTER_SECONDS && executions >= HELP_AFTER_RUNS,
        ) else {
            return Vec::new();
        };
        let recruits = (1..=std::mem::take(&mut self.vacancies)).map(|member| {
            let options = Options {
                // A search that is taken up again must not repeat its shares.
                share: member as u64 + if options.resume { executions } else { 0 },
                seconds: options.seconds.map(|limit| limit - seconds),
                resume: false,
                ..options.clone()
            };
            (member, Request::for_report(source.clone(), None, options))
        });
        let recruits = Vec::from_iter(recruits);
        self.helpers
            .extend(recruits.iter().map(|(_, request)| Helper {
                watch: Watch::new(request),
                runs: 0,
                report: None,
            }));
        recruits
    }

    /// Once this gives a last report, every engine is to be ended.
    pub fn hear(&mut self, member: usize, reply: Reply, now: f64) -> Watched {
        if member != Self::LEADER {
            return self.hear_helper(member - 1, reply, now);
        }
        match self.leader.hear(reply, now) {
            Watched::Searching(progress) => {
                self.progress = progress;
                Watched::Searching(Progress {
                    executions: self.runs(),
                    ..progress
                })
            }
            Watched::Partial(report) => {
                self.shown = self.shown.min(report.verdict);
                Watched::Partial(report)
            }
            Watched::Finished(report) => Watched::Finished(self.conclude(report, now)),
            Watched::Salvaged(report) => Watched::Salvaged(self.conclude(report, now)),
            Watched::Nothing => Watched::Nothing,
        }
    }

    pub fn has_lead(&self) -> bool {
        self.leader.has_lead()
    }

    fn hear_helper(&mut self, index: usize, reply: Reply, now: f64) -> Watched {
        let helper = &mut self.helpers[index];
        match helper.watch.hear(reply, now) {
            Watched::Searching(progress) => helper.runs = progress.executions,
            Watched::Finished(report) | Watched::Salvaged(report) => {
                helper.runs = helper.runs.max(report.search.executions);
                // The leader would itself stop at such a finding.
                let settles = report.verdict < self.shown.min(Verdict::Varies);
                let settles = settles && report.verdict.is_finding();
                helper.report = Some(report.clone());
                if settles {
                    return Watched::Finished(self.with_all_runs(report));
                }
            }
            Watched::Partial(_) | Watched::Nothing => {}
        }
        Watched::Nothing
    }

    fn conclude(&mut self, own: Report, now: f64) -> Report {
        self.progress.executions = own.search.executions;
        self.progress.seconds = own.search.seconds;
        let reports = self.helpers.iter_mut().filter_map(|helper| {
            let cut_off = || match helper.watch.hear(Reply::Lost(Loss::Stopped), now) {
                Watched::Salvaged(report) => Some(report),
                _ => None,
            };
            helper.report.take().or_else(cut_off)
        });
        let worse = reports.filter(|it| it.verdict.is_finding() && it.verdict < own.verdict);
        match worse.min_by_key(|it| it.verdict) {
            Some(report) => self.with_all_runs(report),
            // A proof says how many runs it took.
            None if own.search.exhaustive || self.helpers.is_empty() => own,
            None => self.with_all_runs(own),
        }
    }

    fn runs(&self) -> u64 {
        self.progress.executions + self.helpers.iter().map(|it| it.runs).sum::<u64>()
    }

    fn with_all_runs(&self, mut report: Report) -> Report {
        report.search.executions = self.runs().max(report.search.executions);
        report.search.seconds = self.progress.seconds.max(report.search.seconds);
        photofinish_explain::conclude(&mut report);
        report
    }
}
