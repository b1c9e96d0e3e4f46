//! The words for a remedy that puts code under a lock.

use photofinish_report::recording::Flavour;

use photofinish_report::lines::Said;

use super::named::Named;
use super::words::{self, on_line};
use crate::diagnose::remedy::{Alternative, Exclusion, Extent, Lapse, Lock, Region, Shortfall};

const ONLY_THOSE_WHO_ASK: &str = "A lock only keeps out the threads that ask for it.";

pub fn guard(run: &Named<'_>, exclusion: &Exclusion) -> String {
    let Exclusion { place, region, .. } = exclusion;
    let one = one_lock(&exclusion.lock);
    let uses = || words::lines(rivals(exclusion).chain([region.first.line]));
    match (exclusion.extent, &exclusion.lock) {
        (Extent::Resume, _) => format!(
            "A generator serves one thread at a time. Hold {one} around each use of {place}, \
             on {}.",
            uses()
        ),
        (Extent::Use, _) => format!(
            "Let only one thread at a time use {place}: hold {one} around {}.",
            uses()
        ),
        (Extent::ReadsAndUpdate(update), Lock::New(_, Shortfall::NoLock)) => format!(
            "Hold {one} across the reads on {}, and across the update on {}.",
            ends(*region),
            ends(update)
        ),
        (_, Lock::New(_, why)) => new_lock(run, exclusion, why),
        (_, Lock::Existing(lock, why)) => existing_lock(exclusion, &lock.to_string(), *why),
    }
}

pub fn guard_or(run: &Named<'_>, exclusion: &Exclusion, alternative: Alternative) -> String {
    let (place, one) = (&exclusion.place, one_lock(&exclusion.lock));
    let line = exclusion.region.first.line;
    match alternative {
        Alternative::ReadOnce => format!(
            "{} Or read {place} once, into a local copy.",
            guard(run, exclusion)
        ),
        Alternative::OwnCopyPerThread => format!(
            "If each thread needs its own {place}, keep it in a local variable or a \
             threading.local. Otherwise, {}",
            words::mid_sentence(&guard(run, exclusion))
        ),
        Alternative::FillBeforeStart => format!(
            "A cache takes no lock while it works out a value. Fill it before the threads \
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
            "Another thread can always get there after the check{}, so catch \
             FileNotFoundError{}. Or {}",
            on_line(line),
            on_line(exclusion.region.last.line),
            words::mid_sentence(&guard(run, exclusion))
        ),
        Alternative::OwnFilePerThread => format!(
            "Give each thread a file name of its own, as tempfile.NamedTemporaryFile does. Or {}",
            words::mid_sentence(&guard(run, exclusion))
        ),
        Alternative::OpenInEachThread => format!(
            "Open {place} in each thread. Or {}",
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
    let different = match why {
        Shortfall::NoLock | Shortfall::OnlyLibraryLocks => {
            return format!(
                "Guard {} with one shared {class}, and hold it {cover}.",
                exclusion.place
            );
        }
        Shortfall::AdmitsSeveral(lock) => {
            return format!(
                "{lock} lets in more than one thread at a time. Hold one {class} {cover}."
            );
        }
        Shortfall::MadeEachTime(site) => {
            format!("Line {} makes a new lock each time", Said(site.line))
        }
        Shortfall::Namesakes(lock) => format!("Each thread holds a different object called {lock}"),
        Shortfall::DifferentLocks([(victim, own), (rival, theirs)]) => {
            format!(
                "{} holds {own} but {} holds {theirs}",
                run.name(*victim),
                run.name(*rival)
            )
        }
    };
    format!(
        "{different}, so neither thread keeps the other out. Make one lock for all, and hold \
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
        Lapse::VictimSkipsIt => return format!("Hold {lock} {cover} too. {ONLY_THOSE_WHO_ASK}"),
        Lapse::TakenAfter(site) => format!("Line {} runs before {lock} is taken", Said(site.line)),
        Lapse::ReleasedBefore(site) => {
            format!("Line {} runs after {lock} is released", Said(site.line))
        }
        Lapse::ReleasedBetween => {
            format!("Each step holds {lock}, but it is released between them")
        }
    };
    format!("{fault}. Hold it in one block {cover}.")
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
                "across both the reads on {} and the update on {}",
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
        _ if first == last => return around(),
        Extent::Loop | Extent::Use | Extent::Resume => return around(),
        Extent::ReadToWrite => ("the read", "the write"),
        Extent::ReadToReset => ("the read", "the reset"),
        Extent::ReadToLastUse => ("the read", "its last use"),
        Extent::FirstToLastRead => ("the first read", "the last"),
        Extent::CheckToAction => ("the check", "the action"),
        Extent::LookupToStore => ("the lookup", "the store"),
        Extent::WriteToLastUse => ("the write", "its last use"),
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
