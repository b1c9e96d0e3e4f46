//! Judges a lesson's goals as the reader works, and remembers what met each.

use std::collections::BTreeMap;

use photofinish_course::{Attempt, Goal, Standing, standing};
use photofinish_protocol::{Reply, Request};
use yew::prelude::*;

use super::{Lesson, Origin, kept};
use crate::engine::use_engine;
use crate::state::State;

const CHANGED: &str = "The exercise's files or input have been changed, so this does not count. \
                       Start again brings them back.";

#[derive(Default)]
pub struct Progress {
    /// Now, or ever.
    pub met: Vec<Goal>,
    pub attempts: Vec<Attempt>,
    /// Why what is showing does not count.
    pub remark: Option<String>,
}

#[hook]
pub fn use_progress(lesson: &Lesson, state: &State) -> Progress {
    let (exercise, id) = (lesson.exercise(), lesson.stored_as());
    let attempts = use_mut_ref(|| {
        let stored = Goal::ALL
            .into_iter()
            .filter_map(|goal| kept::attempt(id.as_ref()?, goal));
        BTreeMap::from_iter(stored.map(|it| (it.goal, it)))
    });
    let work = exercise.work_in(&state.script.text, &state.script.world);
    let searched = (state.shown.as_ref()).filter(|it| !state.is_stale() && !it.replayed);
    let report_for = |goal| match goal {
        Goal::Break => state.steered.as_ref().filter(|_| state.is_by_hand),
        _ => searched.map(|it| &it.report),
    };
    let standing_of = |goal| Some(standing(goal, report_for(goal)?, work? == exercise.script));
    let is_proved =
        exercise.goals.contains(&Goal::Prove) && standing_of(Goal::Prove) == Some(Standing::Proved);
    let shortfall = use_shortfall(lesson, work.filter(|_| is_proved));

    let mut progress = Progress {
        remark: work.is_none().then(|| CHANGED.into()),
        ..Progress::default()
    };
    for &goal in &exercise.goals {
        match (standing_of(goal), shortfall.as_deref()) {
            (Some(Standing::Met), _) | (Some(Standing::Proved), Some("")) => {
                let steered = report_for(goal).filter(|_| goal == Goal::Break);
                let attempt = Attempt {
                    goal,
                    script: work.unwrap_or_default().into(),
                    schedule: steered.and_then(|it| Some(it.findings.first()?.schedule.clone())),
                };
                let earlier = attempts.borrow_mut().insert(goal, attempt.clone());
                if let Some(id) = id.as_ref().filter(|_| earlier.as_ref() != Some(&attempt)) {
                    // Where storage is refused, the progress lasts for this lesson.
                    kept::note_met(id, &attempt).ok();
                }
            }
            (Some(Standing::Refused(why)), _) => progress.remark = Some(why),
            (Some(Standing::Proved), why) => progress.remark = why.map(Into::into),
            _ => {}
        }
        if attempts.borrow().contains_key(&goal)
            || id.as_ref().is_some_and(|it| kept::has_met(it, goal))
        {
            progress.met.push(goal);
        }
    }
    // Those of a hand-in are passed on, but only the command ticks them, as it checks them.
    let mut all = attempts.borrow().clone();
    if let Origin::Passing(handed_in) = &lesson.origin {
        for attempt in handed_in.iter() {
            all.entry(attempt.goal).or_insert_with(|| attempt.clone());
        }
    }
    progress.attempts = all.into_values().collect();
    progress
}

/// `None` until the engine has compared this very work. Empty if nothing is lacking.
#[hook]
fn use_shortfall(lesson: &Lesson, work: Option<&str>) -> Option<String> {
    let engine = use_engine();
    let compared = use_state(|| None::<(String, String)>);
    let (setter, exercise) = (compared.setter(), lesson.clone());
    use_effect_with(work.map(String::from), move |work| {
        let Some(work) = work.clone() else {
            return engine.abandon();
        };
        let request = Request::Compare {
            exercise: exercise.exercise().clone().into(),
            work: work.clone(),
        };
        let on_reply = move |reply: Reply| {
            if let Some(Ok(why) | Err(why)) = reply.into_text() {
                setter.set(Some((work.clone(), why)));
            }
        };
        engine.send(request, on_reply.into());
    });
    let compared = compared
        .as_ref()
        .filter(|(of, _)| Some(of.as_str()) == work);
    compared.map(|(_, why)| why.clone())
}
