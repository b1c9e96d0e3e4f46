//! Cross-references against what the run did.

use photofinish_report::xref::Uses;

use crate::{check, within};

const SCRIPT: &str = "\
import threading
lock, total, seen = threading.Lock(), 0, []
def add(items):
    global total
    items.append(1)
    with lock:
        total += 1
        return total
threads = [threading.Thread(target=add, args=(seen,)) for _ in range(2)]
for t in threads: t.start()
for t in threads: t.join()
";

/// Each use of the name at this place: its line, how many threads made it, and their locks.
fn uses(line: u32, column: u32) -> Vec<(u32, usize, String)> {
    let mut xref = photofinish_syntax::xref::xref(SCRIPT).unwrap();
    xref.add(&check(SCRIPT, &within(100)).observed);
    let Some(Uses::Accesses { references, .. }) = xref.at(line, column) else {
        panic!("nothing is at {line}:{column}");
    };
    Vec::from_iter(
        references
            .iter()
            .map(|it| (it.line, it.threads.len(), it.locks.concat())),
    )
}

#[test]
fn a_declaration_leads_to_the_accesses_and_the_last_has_its_threads_and_lock() {
    let locked = |line| (line, 2, "lock".to_owned());
    assert_eq!(
        uses(4, 12),
        [(2, 1, String::new()), locked(7), locked(7), locked(8)]
    );
}

#[test]
fn a_list_is_followed_into_the_function_that_it_is_passed_to() {
    let lines = |all: Vec<(u32, usize, String)>| Vec::from_iter(all.iter().map(|it| (it.0, it.1)));
    assert_eq!(lines(uses(2, 14)), [(2, 1), (5, 2), (9, 1)]);
    assert_eq!(uses(5, 5), uses(2, 14));
}
