//! When a fix is looked for, and what applying one does.

use std::rc::Rc;

use photofinish_report::Verdict;
use photofinish_report::fix::Fixes;
use photofinish_report::options::Options;
use yew::prelude::*;

use super::{Fixing, Phase, Shown, State, Undo};

impl State {
    /// That of the script as it is now.
    pub fn current_fixing(&self) -> Option<&Fixing> {
        (self.fixing.as_ref()).filter(|it| self.script.is(&it.source, &it.world))
    }

    /// For the script of the latest job, unless that has its search.
    pub(super) fn seek_fix(&mut self, is_broken: bool) {
        let Some(job) = &self.job else {
            return;
        };
        if (self.fixing.as_ref()).is_none_or(|it| it.source != job.source || it.world != job.world)
        {
            self.fixing = Some(Fixing {
                source: job.source.clone(),
                world: job.world.clone(),
                is_broken,
                fixes: None,
            });
        }
    }

    pub(super) fn seek_fix_for(&mut self, shown: &Shown) {
        let report = &shown.report;
        if report.findings.iter().any(|it| !it.orderly) {
            self.seek_fix(true);
        } else if report.verdict == Verdict::Inconclusive
            && report.guards.iter().any(|it| it.loses_update)
        {
            self.seek_fix(false);
        } else {
            self.fixing = None;
        }
    }

    pub(super) fn note_fixes(&mut self, fixes: Rc<Fixes>) {
        if let Some(fixing) = &mut self.fixing {
            fixing.fixes = Some(fixes);
        }
    }

    /// The patched script is shown with the check that it has had.
    pub(super) fn apply_fix(&mut self) {
        let fixes = self.current_fixing().and_then(|it| it.fixes.clone());
        let Some(fix) = fixes.as_ref().and_then(|it| it.fixes.first()) else {
            return;
        };
        let before = self.patch(fix.source.clone().into());
        self.notify(
            Some(format!("Applied: {}.", fix.title).into()),
            Some(Undo::Text(before)),
        );
        let (Some(job), Some(report)) = (&mut self.job, &fix.report) else {
            return;
        };
        (job.is_answered, self.phase) = (true, Phase::Idle);
        self.show(Shown {
            source: self.script.text.clone(),
            world: self.script.world.clone(),
            report: Rc::new((**report).clone()),
            replayed: false,
        });
    }

    /// Puts other text in the script's place and checks it. Gives the text that was there.
    pub(super) fn patch(&mut self, text: AttrValue) -> AttrValue {
        let before = std::mem::replace(&mut self.script.text, text);
        (self.script.patched, self.file) = (true, None);
        self.script.rewritten += 1;
        self.note_edit();
        self.ask(None, Options::default());
        before
    }
}
