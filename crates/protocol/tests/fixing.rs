//! What is left of a search for fixes when the engine is lost.

use photofinish_protocol::{FixWatch, Loss, Reply};
use photofinish_report::Verdict;
use photofinish_report::fix::{Fix, Fixes};

fn lost_after(so_far: Option<Fixes>, loss: Loss) -> Fixes {
    let mut watch = FixWatch::default();
    assert_eq!(
        so_far.and_then(|it| watch.hear(Reply::FixesSoFar(it.into()))),
        None
    );
    watch.hear(Reply::Lost(loss)).unwrap()
}

fn needed(fixes: Vec<Fix>) -> Fixes {
    Fixes {
        fixes,
        verdict: Verdict::Fails,
        needed: true,
        ..Fixes::default()
    }
}

#[test]
fn a_fix_that_was_sent_is_kept() {
    let fix = Fix {
        verdict: Verdict::Safe,
        ..Fix::default()
    };
    assert_eq!(
        lost_after(Some(needed(vec![fix.clone()])), Loss::Memory),
        needed(vec![fix])
    );
}

#[test]
fn a_patch_that_exhausts_the_engine_is_not_blamed_on_the_script() {
    let fixes = lost_after(Some(needed(Vec::new())), Loss::Memory);
    assert_eq!((fixes.error, fixes.needed), (None, true));
    assert!(
        fixes
            .reason
            .starts_with("The search for a fix ended early.")
    );
}

#[test]
fn a_script_that_exhausts_it_is_an_error() {
    assert_eq!(lost_after(None, Loss::Memory).verdict, Verdict::Error);
}
