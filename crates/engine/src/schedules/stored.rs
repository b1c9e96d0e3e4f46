//! Between the search's runs and the schedules that reports carry.

use photofinish_report::schedule::{
    self, Format, Kind, MOST_THREADS, Schedule, ScheduleError, USUAL_STEP_BOUND, digest,
};
use photofinish_search::{
    Cycle, Edition, Ending, Held, HoldUp, Manner, Outcome, Point, Position, Run, SUSPICION_FLOOR,
    Setup, Switch, Threads, ValuesSeed, Witness,
};

/// What a schedule says of how its run ends. `None` for a run that was cut short.
pub fn ending(run: &Run) -> Option<(Kind, u32)> {
    Some(match run.ending {
        Ending::Failed(fingerprint) => (Kind::Fails, fingerprint.0),
        Ending::Deadlock(fingerprint) => (Kind::Deadlock, fingerprint.0),
        Ending::Hang(fingerprint) => (Kind::Hang, fingerprint.0),
        Ending::Limit(_) => (Kind::Endless, 0),
        Ending::Lost(line) => (Kind::LostUpdate, line),
        Ending::Finished => (Kind::Outcome, fingerprint(&run.outcome)),
        Ending::Error { .. } | Ending::Void | Ending::Stopped => return None,
    })
}

fn fingerprint(outcome: &Outcome) -> u32 {
    match outcome.texts() {
        [output, "", ""] => digest(output),
        [output, standard_error, ""] => digest(&format!("{output}\0{standard_error}")),
        all => digest(&all.join("\0")),
    }
}

pub fn write(witness: &Witness, threads: &Threads) -> String {
    let (kind, fingerprint) = ending(&witness.run).expect("only whole runs are reported");
    let point = |point: Point| schedule::Point {
        line: point.position.line,
        column: point.position.column,
        occurrence: point.occurrence,
    };
    let hold_up = witness.setup.hold_up.map(|hold_up| schedule::HoldUp {
        thread: threads.path(hold_up.thread),
        what: match hold_up.what {
            Held::Step(at) => schedule::Held::Step(point(at)),
            Held::Inner(nth) => schedule::Held::Timer(nth),
        },
        deadline: hold_up.deadline,
    });
    let switch = |switch: &Switch| schedule::Switch {
        from: threads.path(switch.from),
        at: switch.at.map(point),
        to: threads.path(switch.to),
    };
    let Setup {
        edition, value_set, ..
    } = witness.setup;
    let cycle = match witness.setup.manner {
        Manner::Cycling(cycle) => Some((cycle.from, cycle.steps)),
        _ => None,
    };
    let is_new = value_set != 0 || cycle.is_some() || kind == Kind::LostUpdate;
    let needs_second = edition != Edition::First && (witness.run.depends_on_edition || is_new);
    let schedule = Schedule {
        format: if edition == Edition::Current && witness.run.deals_values {
            Format::Third
        } else if needs_second {
            Format::Second
        } else {
            Format::First
        },
        value_set,
        kind,
        fingerprint,
        seed: witness.setup.values.0,
        // The bound is no part of a run that ends by itself.
        step_bound: match kind {
            Kind::Endless | Kind::LostUpdate => witness.setup.step_bound,
            _ => USUAL_STEP_BOUND,
        },
        cycle,
        hold_up,
        switches: witness.switches.iter().map(switch).collect(),
    };
    schedule.to_string()
}

pub fn plain_setup(seed: u64) -> Setup {
    Setup::plain(ValuesSeed(seed), USUAL_STEP_BOUND)
}

/// A schedule that has been read.
pub struct Stored {
    pub ending: (Kind, u32),
    pub setup: Setup,
    pub switches: Vec<Switch>,
}

pub fn read(text: &str, threads: &mut Threads) -> Result<Stored, ScheduleError> {
    let schedule: Schedule = text.parse()?;
    let known = threads.count();
    let point = |point: schedule::Point| Point {
        position: Position {
            line: point.line,
            column: point.column,
        },
        occurrence: point.occurrence,
    };
    let hold_up = schedule.hold_up.as_ref().map(|hold_up| HoldUp {
        thread: threads.find(&hold_up.thread),
        what: match hold_up.what {
            schedule::Held::Step(at) => Held::Step(point(at)),
            schedule::Held::Timer(nth) => Held::Inner(nth),
        },
        deadline: hold_up.deadline,
    });
    // With a lower bound than any search sets, an ordinary run would pass for a hang.
    let (manner, least_bound) = match (schedule.kind, schedule.cycle) {
        (Kind::LostUpdate, _) => (Manner::Watching(schedule.fingerprint), 1),
        (_, Some((from, steps))) => (Manner::Cycling(Cycle { from, steps }), SUSPICION_FLOOR),
        _ => (Manner::Usual, SUSPICION_FLOOR),
    };
    let setup = Setup {
        manner,
        edition: match schedule.format {
            Format::First => Edition::First,
            Format::Second => Edition::Second,
            Format::Third => Edition::Current,
        },
        value_set: schedule.value_set,
        hold_up,
        step_bound: (schedule.step_bound).clamp(least_bound, USUAL_STEP_BOUND),
        ..plain_setup(schedule.seed)
    };
    let switch = |switch: &schedule::Switch| Switch {
        from: threads.find(&switch.from),
        at: switch.at.map(point),
        to: threads.find(&switch.to),
    };
    let switches = schedule.switches.iter().map(switch).collect();
    if threads.count() - known > MOST_THREADS {
        return Err(ScheduleError::Damaged);
    }
    Ok(Stored {
        ending: (schedule.kind, schedule.fingerprint),
        setup,
        switches,
    })
}
