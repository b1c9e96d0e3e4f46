//! Makes a run again with an overlap forbidden, to see whether that is what went wrong.
//!
//! A *plan* lists the thread of each step. To forbid an overlap, the victim's steps within it are
//! brought together: to the front if it can go on, or else behind the others'. The rest of the plan is
//! followed as far as the threads still take the same steps.
//!
//! The steps `a b b a b`, where `a` reads first and writes second, become `a a b b b`.

use photofinish_explain::diagnose::Effect;
use photofinish_report::recording::Recording;
use photofinish_search::{Choice, Ending, Goal, Guide, Runner, ThreadId, Witness};

use crate::loaded::Loaded;

#[derive(Clone, Copy)]
struct Step {
    /// As the recording counts it, from 1.
    number: u32,
    thread: ThreadId,
    /// The experiment is void if this step cannot be taken in its turn.
    is_forced: bool,
}

pub struct Experiments<'a> {
    witness: &'a Witness,
    /// With each overlap forbidden that has been cleared.
    plan: Vec<Step>,
}

impl<'a> Experiments<'a> {
    pub fn on(witness: &'a Witness) -> Self {
        let threads = (witness.stints.iter()).flat_map(|it| (0..it.steps).map(|_| it.thread));
        let step = |(thread, number)| Step {
            number,
            thread,
            is_forced: false,
        };
        Self {
            witness,
            plan: threads.zip(1..).map(step).collect(),
        }
    }

    /// `recurs` says whether another run has the same race.
    pub fn forbid(
        &mut self,
        runner: &mut Runner,
        loaded: &mut Loaded<'_, '_>,
        steps: [u32; 2],
        recurs: impl Fn(&Loaded<'_, '_>, &Recording) -> bool,
    ) -> Effect {
        for victim_first in [true, false] {
            let Some(plan) = rearranged(&self.plan, steps, victim_first) else {
                break;
            };
            let following = Following {
                left: plan.clone().into_iter(),
                is_void: false,
            };
            let (made, following) =
                runner.follow(&mut loaded.script, &self.witness.setup, following);
            if following.is_void || matches!(made.run.ending, Ending::Stopped | Ending::Void) {
                continue;
            }
            if !Goal::of(self.witness).is_met_by(&made.run) {
                return Effect::Cures;
            }
            if loaded.record(&made).is_some_and(|it| !recurs(loaded, &it)) {
                // The victim may now take other steps, so these cannot be held to again.
                self.plan = plan
                    .into_iter()
                    .map(|it| Step {
                        is_forced: false,
                        ..it
                    })
                    .collect();
                return Effect::None;
            }
        }
        Effect::Unknown
    }
}

fn rearranged(plan: &[Step], ends: [u32; 2], victim_first: bool) -> Option<Vec<Step>> {
    let [from, to] = ends.map(|number| plan.iter().position(|it| it.number == number));
    let (from, to) = from.zip(to).filter(|(from, to)| from < to)?;
    let (mut plan, victim) = (plan.to_vec(), plan[from].thread);
    plan[from..=to].sort_by_key(|it| (it.thread == victim) != victim_first);
    // The others may have to wait for what the victim has now taken first.
    for step in &mut plan[from..=to] {
        step.is_forced = step.thread == victim || !victim_first;
    }
    Some(plan)
}

struct Following {
    left: std::vec::IntoIter<Step>,
    is_void: bool,
}

impl Guide for Following {
    fn pick(&mut self, choice: &Choice<'_>, usual: ThreadId) -> Option<ThreadId> {
        // A victim that has ended sooner than before was not broken into.
        let ended = choice.at.is_none().then_some(choice.last);
        for step in &mut self.left {
            if choice.ready.contains(&step.thread) {
                return Some(step.thread);
            }
            if step.is_forced && ended != Some(step.thread) {
                self.is_void = true;
                return None;
            }
        }
        Some(usual)
    }
}
