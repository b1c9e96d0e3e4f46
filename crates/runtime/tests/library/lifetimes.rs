//! How long objects and modules live.

use crate::{run, run_each};

#[test]
fn an_object_dies_with_its_last_holder_however_its_class_got_a_finaliser() {
    for class in [
        "class Noisy:\n    def __del__(self): print('gone')",
        "Noisy = type('Noisy', (), {'__de' 'l__': lambda self: print('gone')})",
        "class Noisy: pass\nsetattr(Noisy, '__de' 'l__', lambda self: print('gone'))",
        "exec('class Noisy:\\n    def __de' 'l__(self): print(\"gone\")')",
    ] {
        let seen = run(&format!(
            "{class}\nbox = [[Noisy()]]\ndel box\nprint('after')"
        ));
        assert_eq!(seen.finished(), "gone\nafter", "{class}");
    }
}

#[test]
fn a_weak_reference_dies_with_its_object_however_it_was_imported() {
    for (import, hold, show) in [
        ("from weakref import ref", "ref(box[0])", "held() is None"),
        (
            "w = __import__('weak' 'ref')",
            "w.ref(box[0])",
            "held() is None",
        ),
        ("w = __import__('weak' 'ref')", "w.WeakSet(box)", "not held"),
    ] {
        let seen = run(&format!(
            "{import}\nclass C: pass\nbox = [C()]\nheld = {hold}\ndel box\nprint({show})"
        ));
        assert_eq!(seen.finished(), "True", "{import}; {hold}");
    }
}

#[test]
fn only_naming_a_finaliser_costs_no_proof() {
    let crowd = "crowd = [[] for _ in range(3000)]\nprint(len(crowd))";
    let untracked = |first| run(&format!("{first}\n{crowd}")).run.untracked;
    assert_eq!(untracked("import weakref  # No __del__ here."), None);
    assert!(untracked("class C:\n    def __del__(self): pass").is_some());
}

#[test]
fn a_script_finds_no_module_that_an_earlier_one_loaded_or_changed() {
    let look = "import calendar, sys\nprint(calendar.firstweekday(), sorted(sys.modules))";
    let seen = run_each(&[
        look,
        "import asyncio, calendar, decimal\ncalendar.setfirstweekday(3)",
        look,
    ]);
    assert_eq!(seen[0].finished(), seen[2].finished());
    assert!(seen[2].output.starts_with("0 [") && !seen[2].output.contains("asyncio"));
}

#[test]
fn a_long_repeat_is_the_same_as_joining_copies() {
    let seen = run("
for piece in ['x', 'né🧵', b'ab', bytearray(b'ab')]:
    for times in [1024, 65_536, 70_001]:
        joined, grown = piece[:0].join([piece] * times), piece[:]
        same = grown
        grown *= times
        assert piece * times == times * piece == grown == joined
        assert type(piece * times) is type(piece)
        assert (same is grown) == isinstance(piece, bytearray)
print('alike')");
    assert_eq!(seen.finished(), "alike");
}
