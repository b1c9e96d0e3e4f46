//! A schedule as text that is safe in a URL and in a shell.
//!
//! It is fields joined by `_`, as in `pf1_f9c01d2aa_1-9.8.1-2_x7501`:
//!
//! | Field | Meaning |
//! |---|---|
//! | `pf1`, `pf2` or `pf3` | The format, which names the edition of the model |
//! | `f`, `d`, `h`, `e`, `o` or `u`, then hex | The [`Kind`] of ending, and its fingerprint |
//! | `s7` | The seed, unless it is 0 |
//! | `v3` | The set of random values, unless it is the first |
//! | `b2000000` | The step bound, unless it is [`USUAL_STEP_BOUND`] |
//! | `c12-8` | For a livelock, the steps before its cycle and in it |
//! | `w1-9.8.0-0`, `t0-2-0` | The hold-up, if any: thread, step or timer, and deadline |
//! | `1-9.8.1-2`, `1-end-2` | Each switch: from which thread, where it stands, to which thread |
//! | `x`, then hex | A checksum of all that comes before |
//!
//! A thread is its path (`2.1`), or `0` for the main thread. A step is `line.column.occurrence`.
//!
//! Only departures from the default policy are stored, so that policy is part of the format: go on
//! with the same thread; when it cannot, take the earliest started one that can. Once 500,000 steps
//! that offered a choice have passed since a thread last ended or this rule last applied, take the
//! other ready thread that has waited longest.

use std::fmt;
use std::str::FromStr;

/// The longest text that is read, in bytes.
pub const MAX_LENGTH: usize = 4_000_000;
pub const USUAL_STEP_BOUND: u64 = 5_000_000;
const MAX_STEP_BOUND: u64 = 1_000_000_000;
/// A run starts no more threads than this, so no path is longer.
pub const MOST_THREADS: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Schedule {
    pub format: Format,
    pub kind: Kind,
    pub fingerprint: u32,
    pub seed: u64,
    pub value_set: u32,
    pub step_bound: u64,
    /// For a livelock, how many steps come before its cycle, and how many are in it.
    pub cycle: Option<(u32, u32)>,
    pub hold_up: Option<HoldUp>,
    pub switches: Vec<Switch>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    First = 1,
    Second = 2,
    Third = 3,
}

/// How the run ended. With a hold-up, each of these is a `timing` finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Fails,
    Deadlock,
    Hang,
    /// It passed the step bound or the limit on threads.
    Endless,
    /// It finished, and the fingerprint is the [`digest`] of its outcome.
    Outcome,
    /// It lost an update and then came to the step bound. The fingerprint is the update's line.
    LostUpdate,
}

/// Empty for the main thread; `[2, 1]` is the first thread started by the second that it started.
pub type Path = Vec<u32>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Switch {
    pub from: Path,
    /// The step that `from` would take next, or `None` if it has ended.
    pub at: Option<Point>,
    pub to: Path,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Point {
    pub line: u32,
    pub column: u32,
    pub occurrence: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HoldUp {
    pub thread: Path,
    pub what: Held,
    pub deadline: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Held {
    Step(Point),
    Timer(u32),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ScheduleError {
    #[error("The schedule is empty. Copy one from a report: it starts with pf1_, pf2_ or pf3_.")]
    Empty,
    #[error("The schedule is longer than the limit of 4 MB.")]
    TooLong,
    #[error("This is not a schedule. Copy one from a report: it starts with pf1_, pf2_ or pf3_.")]
    Foreign,
    #[error("The schedule is in format {0}, which needs a newer Photofinish.")]
    Newer(u32),
    #[error("The schedule is damaged: part of it is missing or changed. Copy all of it again.")]
    Damaged,
}

const KINDS: [(Kind, char); 6] = [
    (Kind::Fails, 'f'),
    (Kind::Deadlock, 'd'),
    (Kind::Hang, 'h'),
    (Kind::Endless, 'e'),
    (Kind::Outcome, 'o'),
    (Kind::LostUpdate, 'u'),
];

/// 32-bit FNV-1a. Stored schedules depend on it.
pub fn digest(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}

fn checksum(body: &str) -> String {
    format!("{:04x}", digest(body) >> 16)
}

impl fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = KINDS[self.kind as usize].1;
        let mut fields = vec![format!(
            "pf{}_{letter}{:x}",
            self.format as u32, self.fingerprint
        )];
        if self.seed != 0 {
            fields.push(format!("s{}", self.seed));
        }
        if self.value_set != 0 {
            fields.push(format!("v{}", self.value_set));
        }
        if self.step_bound != USUAL_STEP_BOUND {
            fields.push(format!("b{}", self.step_bound));
        }
        fields.extend(self.cycle.map(|(from, steps)| format!("c{from}-{steps}")));
        if let Some(hold_up) = &self.hold_up {
            let (thread, deadline) = (write_path(&hold_up.thread), hold_up.deadline);
            fields.push(match hold_up.what {
                Held::Step(point) => format!("w{thread}-{}-{deadline}", write_point(point)),
                Held::Timer(nth) => format!("t{thread}-{nth}-{deadline}"),
            });
        }
        fields.extend(self.switches.iter().map(|switch| {
            let at = switch.at.map_or_else(|| "end".to_owned(), write_point);
            let (from, to) = (write_path(&switch.from), write_path(&switch.to));
            format!("{from}-{at}-{to}")
        }));
        let body = fields.join("_");
        write!(formatter, "{body}_x{}", checksum(&body))
    }
}

fn write_path(path: &[u32]) -> String {
    if path.is_empty() {
        return "0".to_owned();
    }
    let numbers: Vec<_> = path.iter().map(u32::to_string).collect();
    numbers.join(".")
}

fn write_point(point: Point) -> String {
    format!("{}.{}.{}", point.line, point.column, point.occurrence)
}

impl FromStr for Schedule {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        if text.len() > MAX_LENGTH {
            return Err(ScheduleError::TooLong);
        }
        // A terminal or a mail program may have wrapped it.
        let text: String = text.split_whitespace().collect();
        if text.is_empty() {
            return Err(ScheduleError::Empty);
        }
        let head = text.split('_').next().unwrap_or_default();
        match head.strip_prefix("pf").and_then(|n| n.parse().ok()) {
            Some(1) => read_schedule(&text, Format::First).ok_or(ScheduleError::Damaged),
            Some(2) => read_schedule(&text, Format::Second).ok_or(ScheduleError::Damaged),
            Some(3) => read_schedule(&text, Format::Third).ok_or(ScheduleError::Damaged),
            Some(format @ 4..) => Err(ScheduleError::Newer(format)),
            _ => Err(ScheduleError::Foreign),
        }
    }
}

fn read_schedule(text: &str, format: Format) -> Option<Schedule> {
    let (body, _) = text
        .rsplit_once("_x")
        .filter(|(body, sum)| checksum(body) == *sum)?;
    let mut fields = body.split('_').skip(1);
    let ending = fields.next()?;
    let &(kind, _) = KINDS.iter().find(|(_, tag)| ending.starts_with(*tag))?;
    let mut schedule = Schedule {
        format,
        kind,
        value_set: 0,
        fingerprint: u32::from_str_radix(&ending[1..], 16).ok()?,
        seed: 0,
        step_bound: USUAL_STEP_BOUND,
        cycle: None,
        hold_up: None,
        switches: Vec::new(),
    };
    for field in fields {
        match field.split_at_checked(1)? {
            ("s", seed) => schedule.seed = seed.parse().ok()?,
            ("v", set) if format != Format::First => schedule.value_set = set.parse().ok()?,
            ("b", bound) => schedule.step_bound = bound.parse().ok()?,
            ("c", cycle) if format != Format::First => {
                let (from, steps) = cycle.split_once('-')?;
                schedule.cycle = Some((from.parse().ok()?, steps.parse().ok()?));
            }
            (tag @ ("w" | "t"), rest) => {
                let [thread, what, deadline] = three(rest, '-')?;
                schedule.hold_up = Some(HoldUp {
                    thread: read_path(thread)?,
                    what: match tag {
                        "w" => Held::Step(read_point(what)?),
                        _ => Held::Timer(what.parse().ok()?),
                    },
                    deadline: deadline.parse().ok()?,
                });
            }
            _ => {
                let [from, at, to] = three(field, '-')?;
                schedule.switches.push(Switch {
                    from: read_path(from)?,
                    at: match at {
                        "end" => None,
                        _ => Some(read_point(at)?),
                    },
                    to: read_path(to)?,
                });
            }
        }
    }
    (schedule.step_bound <= MAX_STEP_BOUND).then_some(schedule)
}

fn three(text: &str, separator: char) -> Option<[&str; 3]> {
    text.split(separator).collect::<Vec<_>>().try_into().ok()
}

fn read_path(text: &str) -> Option<Path> {
    if text == "0" {
        return Some(Path::new());
    }
    let nth = |number: &str| number.parse().ok().filter(|&nth| nth > 0);
    let path: Path = text.split('.').map(nth).collect::<Option<_>>()?;
    (path.len() <= MOST_THREADS).then_some(path)
}

fn read_point(text: &str) -> Option<Point> {
    let [line, column, occurrence] = three(text, '.')?;
    Some(Point {
        line: line.parse().ok()?,
        column: column.parse().ok()?,
        occurrence: occurrence.parse().ok()?,
    })
}
