//! The words for a remedy that puts code under a lock.

use photofinish_report::recording::{Flavour, Path};

use photofinish_report::lines::Said;

use super::named::Named;
use super::words::{self, on_line};
use crate::diagnose::remedy::{Alternative, Exclusion, Extent, Lapse, Lock, Region, Shortfall};

const ONLY_THOSE_WHO_ASK: &str = "A lock only keeps out those that ask for it.";

pub fn guard(run: &Named<'_>, exclusion: &Exclusion) -> String {
    let Exclusion { place, region, .. } = exclusion;
    let (one, actor) = (one_lock(&exclusion.lock), run.actor());
    let uses = || words::lines(rivals(exclusion).chain([region.first.line]));
    match (exclusion.extent, &exclusion.lock) {
        (Extent::Resume, _) => format!(
            "A generator serves one {actor} at a time. Hold {one} around each use of {place}, \
             on {}.",
            uses()
        ),
        (Extent::Use, _) if *place == Path::default() => {
            format!(
                "Let only one {actor} at a time make that call: hold {one} around {}.",
                uses()
            )
        }
        (Extent::Use, Lock::New(..)) => format!(
            "Let only one {actor} at a time use {place}: hold {one} around {}.",
            uses()
        ),
        (Extent::ReadsAndUpdate(update), Lock::New(_, Shortfall::NoLock)) => format!(
            "Hold {one} across the reading on {}, and across the update on {}.",
            ends(*region),
            ends(update)
        ),
        (_, Lock::New(_, why)) => new_lock(run, exclusion, why),
        (_, Lock::Existing(lock, why)) => existing_lock(exclusion, &lock.to_string(), *why),
    }
}

pub fn in_place_of(flags: &[Path], exclusion: &Exclusion) -> String {
    let Region { first, last, .. } = exclusion.region;
    let cover = match first.line == last.line {
        true => format!("around {}", ends(exclusion.region)),
        false => format!("from line {} to line {}", Said(first.line), Said(last.line)),
    };
    format!(
        "Use {} in place of {}, and hold it {cover}.",
        one_lock(&exclusion.lock),
        words::list(flags.iter().map(Path::to_string))
    )
}

pub fn guard_or(run: &Named<'_>, exclusion: &Exclusion, alternative: Alternative) -> String {
    let (place, one) = (&exclusion.place, one_lock(&exclusion.lock));
    let (line, actor) = (exclusion.region.first.line, run.actor());
    match alternative {
        Alternative::ReadOnce => format!(
            "{} Or read {place} once, into a local copy.",
            guard(run, exclusion)
        ),
        Alternative::OwnCopyPerThread => format!(
            "If each {actor} needs its own {place}, keep it in a local variable or a {}. Otherwise, {}",
            match run.usual_flavour() {
                Flavour::Threading => "threading.local",
                Flavour::Asyncio => "contextvars.ContextVar",
            },
            words::mid_sentence(&guard(run, exclusion))
        ),
        Alternative::FillBeforeStart => format!(
            "A cache takes no lock while it works out a value. Fill it before the {actor}s \
             start, or hold {one} around {}.",
            words::lines([line])
        ),
        Alternative::AllowExisting => format!(
            "Drop the check{}, and make the folder with exist_ok=True.",
            on_line(line)
        ),
        Alternative::CreateExclusively => format!(
            "{} Or drop the check, open the file with mode \"x\", and catch FileExistsError.",
            guard(run, exclusion)
        ),
        Alternative::CatchAbsence => format!(
            "Another {actor} can always get there after the check{}, so catch \
             FileNotFoundError{}. Or {}",
            on_line(line),
            on_line(exclusion.region.last.line),
            words::mid_sentence(&guard(run, exclusion))
        ),
        Alternative::OwnFilePerThread => format!(
            "Give each {actor} a file name of its own, as tempfile.NamedTemporaryFile does. Or {}",
            words::mid_sentence(&guard(run, exclusion))
        ),
        Alternative::OpenInEachThread => format!(
            "Open {place} in each {actor}. Or {}",
            words::mid_sentence(&guard(run, exclusion))
        ),
        Alternative::WriteWholeLines => format!(
            "Write each line, with its \\n, in one call of write: print makes two. Or {}",
            words::mid_sentence(&guard(run, exclusion))
        ),
        Alternative::ReplaceWholeFile => format!(
            "Write to a file with another name, close it, and move it to {place} with os.replace. \
             Or {}",
            words::mid_sentence(&guard(run, exclusion))
        ),
        Alternative::PatchOnce => format!(
            "There is only one {place} for all {actor}s, so replace it once, outside them. Or {}",
            words::mid_sentence(&guard(run, exclusion))
        ),
        Alternative::LoopOverCopy => format!(
            "Loop over a copy{}, such as {place}.copy(). Or hold {one} around both the loop \
             and {}.",
            on_line(line),
            words::lines(rivals(exclusion))
        ),
    }
}

fn new_lock(run: &Named<'_>, exclusion: &Exclusion, why: &Shortfall) -> String {
    let (class, cover) = (lock_name(&exclusion.lock), cover(exclusion));
    let actor = run.actor();
    let different = match why {
        Shortfall::NoLock | Shortfall::OnlyLibraryLocks => {
            return format!(
                "Guard {} with one shared {class}, and hold it {cover}.",
                exclusion.place
            );
        }
        Shortfall::AdmitsSeveral(lock) => {
            return format!(
                "{lock} lets in more than one {actor} at a time. Hold one {class} {cover}."
            );
        }
        Shortfall::MadeEachTime(site) => {
            format!("Line {} makes a new lock each time", Said(site.line))
        }
        Shortfall::Namesakes(lock) => {
            format!("Each {actor} holds a different object called {lock}")
        }
        Shortfall::DifferentLocks([(victim, own), (rival, theirs)]) => {
            format!(
                "{} holds {own} but {} holds {theirs}",
                run.name(*victim),
                run.name(*rival)
            )
        }
    };
    format!(
        "{different}, so neither {actor} keeps the other out. Make one lock for all, and hold \
         it {cover}."
    )
}

fn existing_lock(exclusion: &Exclusion, lock: &str, why: Lapse) -> String {
    let cover = cover(exclusion);
    let fault = match why {
        Lapse::RivalsSkipIt => {
            let lines = words::lines(rivals(exclusion));
            return format!("Hold {lock} around {lines} too. {ONLY_THOSE_WHO_ASK}");
        }
        Lapse::VictimSkipsIt => {
            let cover = match exclusion.extent {
                Extent::ReadsAndUpdate(_) => stretch(exclusion.region, Extent::FirstToLastRead),
                _ => cover,
            };
            return format!("Hold {lock} {}. {ONLY_THOSE_WHO_ASK}", also(&cover));
        }
        Lapse::TakenAfter(site) => format!("Line {} runs before {lock} is taken", Said(site.line)),
        Lapse::ReleasedBefore(site) => {
            format!("Line {} runs after {lock} is released", Said(site.line))
        }
        Lapse::TakenByCallees => {
            return format!(
                "{lock} is only held within each call, and not from one to the next. Make it a \
                 threading.RLock, and hold it {}.",
                also(&cover)
            );
        }
        Lapse::ReleasedBetween => {
            format!("Each step holds {lock}, but it is released between them")
        }
    };
    format!("{fault}. Hold it in one block {cover}.")
}

fn also(cover: &str) -> String {
    format!("{} too", cover.trim_end_matches(" too"))
}

/// "from the read on line 3 to the write on line 4, and around line 9 too"
fn cover(exclusion: &Exclusion) -> String {
    let stretch = stretch(exclusion.region, exclusion.extent);
    match exclusion.elsewhere.as_slice() {
        [] => stretch,
        _ => format!(
            "{stretch}, and around {} too",
            words::lines(rivals(exclusion))
        ),
    }
}

fn stretch(region: Region, extent: Extent) -> String {
    let (first, last) = (region.first.line, region.last.line);
    let around = || format!("around {}", ends(region));
    let (from, to) = match extent {
        Extent::ReadsAndUpdate(update) => {
            return format!(
                "across both the reading on {} and the update on {}",
                ends(region),
                ends(update)
            );
        }
        Extent::ReadToClose => {
            return format!(
                "from the read{} until the file that is written{} has been closed",
                on_line(first),
                on_line(last)
            );
        }
        // Its ends are in other functions, where no one block could hold both.
        _ if let Some(calls) = region
            .statements
            .filter(|it| !it.covers(region.first.span) || !it.covers(region.last.span)) =>
        {
            return match calls.line == calls.end_line {
                true => format!("around {}", words::lines([calls.line])),
                false => format!(
                    "from line {} to line {}",
                    Said(calls.line),
                    Said(calls.end_line)
                ),
            };
        }
        Extent::PatchToRestore if first == last => {
            return format!("around the whole block that begins{}", on_line(first));
        }
        _ if first == last => return around(),
        Extent::Loop | Extent::Use | Extent::Resume => return around(),
        Extent::ReadToWrite => ("the read", "the write"),
        Extent::ReadToReset => ("the read", "the reset"),
        Extent::ReadToLastUse => ("the read", "its last use"),
        Extent::FirstToLastRead => ("the first read", "the last"),
        Extent::CheckToAction => ("the check", "the action"),
        Extent::LookupToStore => ("the lookup", "the store"),
        Extent::WriteToLastUse => ("the write", "its last use"),
        Extent::PatchToRestore => ("saving the old value", "putting it back"),
        Extent::WriteToRead => ("the write", "the read"),
    };
    format!("from {from}{} to {to}{}", on_line(first), on_line(last))
}

fn ends(region: Region) -> String {
    words::lines([region.first.line, region.last.line])
}

fn rivals(exclusion: &Exclusion) -> impl Iterator<Item = u32> {
    exclusion.elsewhere.iter().map(|site| site.line)
}

fn lock_name(lock: &Lock) -> String {
    match lock {
        Lock::New(Flavour::Threading, _) => "threading.Lock".into(),
        Lock::New(Flavour::Asyncio, _) => "asyncio.Lock".into(),
        Lock::Existing(path, _) => path.to_string(),
    }
}

fn one_lock(lock: &Lock) -> String {
    match lock {
        Lock::New(..) => format!("one {}", lock_name(lock)),
        Lock::Existing(..) => lock_name(lock),
    }
}
