//! Checks one submission, and judges the goals of its exercise.

use std::path::Path;

use photofinish_course::{Exercise, Goal, Standing, digest, standing};
use photofinish_protocol::Request;
use photofinish_report::options::Options;
use photofinish_report::{Error, Report};

use super::row::{Mark, Marks, Row};
use crate::arguments::Check;
use crate::script::{Found, Script};
use crate::{error_of, supervise};

pub struct Marker<'a> {
    pub arguments: &'a Check,
    /// The teacher's own. With none, a link is taken at its word as to what it is for.
    pub exercises: Vec<Exercise>,
}

impl Marker<'_> {
    pub fn mark(&self, file: &Path, found: Option<Found>) -> Row {
        let found = found.map_or_else(|| Found::in_file(file), Ok);
        let row = found.and_then(|found| self.mark_found(file, &found));
        row.unwrap_or_else(|error| {
            let report = Report::of_error(self.arguments.options().seed, error);
            Row::new(file, &report, Script::default(), None, self.arguments)
        })
    }

    fn mark_found(&self, file: &Path, found: &Found) -> Result<Row, Error> {
        let exercise = self.exercise_of(found)?;
        let script = self.script(found, &found.link.source, exercise)?;
        let report = self.report(&script, None);
        let marks = exercise.map(|exercise| Marks {
            exercise: exercise.title.clone(),
            goals: (exercise.goals.iter())
                .map(|&goal| self.judge(goal, exercise, found, &report))
                .collect(),
        });
        Ok(Row::new(file, &report, script, marks, self.arguments))
    }

    fn exercise_of<'a>(&'a self, found: &'a Found) -> Result<Option<&'a Exercise>, Error> {
        let (all, theirs) = (&self.exercises, found.exercise());
        match (&all[..], theirs) {
            // That harness is the teacher's, and a link's goals are not.
            ([], _) => Ok(theirs.filter(|_| self.arguments.given.harness.is_none())),
            ([only], None) => Ok(Some(only)),
            (_, None) => Err(error_of(
                "The course has several exercises. Say which this is for, with --exercise.",
            )),
            (_, Some(theirs)) => {
                let same = all.iter().find(|it| digest(it) == digest(theirs));
                let same = same.or_else(|| all.iter().find(|it| it.title == theirs.title));
                let why = || error_of(format!("This is for another exercise: {}", theirs.title));
                same.map(Some).ok_or_else(why)
            }
        }
    }

    fn script(
        &self,
        found: &Found,
        work: &str,
        exercise: Option<&Exercise>,
    ) -> Result<Script, Error> {
        found.script(work, exercise, &self.arguments.given, Path::new(""))
    }

    fn report(&self, script: &Script, schedule: Option<String>) -> Report {
        let options = Options {
            world: script.world.clone(),
            ..self.arguments.options()
        };
        let request = Request::for_report(script.source.clone(), schedule, options);
        supervise::run(&request, 1, |_| {})
    }

    /// Nothing that a link says was met is taken on trust. `report` is on its script as it stands.
    fn judge(&self, goal: Goal, exercise: &Exercise, found: &Found, report: &Report) -> Mark {
        let attempt = (found.link.attempts.iter().flatten()).find(|it| it.goal == goal);
        let work = attempt.map_or(&found.link.source, |it| &it.script);
        let schedule = attempt.and_then(|it| it.schedule.clone());
        let schedule = schedule.filter(|_| goal == Goal::Break);
        if goal == Goal::Break && schedule.is_none() {
            return Mark::unmet(
                goal,
                "No run that was steered by hand was handed in.".into(),
            );
        }
        let script = match self.script(found, work, Some(exercise)) {
            Ok(script) => script,
            Err(error) => return Mark::unmet(goal, error.message),
        };
        let is_other = schedule.is_some() || *work != found.link.source;
        let other = is_other.then(|| self.report(&script, schedule));
        let report = other.as_ref().unwrap_or(report);
        match standing(goal, report, *work == exercise.script) {
            Standing::Met => Mark::met(goal),
            Standing::Unmet => Mark::by_verdict(goal, report),
            Standing::Refused(why) => Mark::unmet(goal, why),
            Standing::Proved => match shortfall(exercise, &script) {
                Ok(why) if why.is_empty() => Mark::met(goal),
                Ok(why) | Err(why) => Mark::unmet(goal, why),
            },
        }
    }
}

/// In the world that the script was proved in.
fn shortfall(exercise: &Exercise, script: &Script) -> Result<String, String> {
    let exercise = Exercise {
        world: script.world.clone(),
        ..exercise.clone()
    };
    let work = exercise.work_in(&script.source, &script.world);
    supervise::text(&Request::Compare {
        work: work.unwrap_or(&script.source).into(),
        exercise: exercise.into(),
    })
}
