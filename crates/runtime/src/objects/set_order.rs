//! Gives a set of numbers the order that it has in CPython.
//!
//! RustPython keeps a set in the order of insertion, so `{2, 1}` would show who added first. CPython
//! has an open table, in which a number's slot comes from its hash. Before anything can see the
//! order, the set is *arranged*: its members are put in such a table, and added again from there.
//!
//! Invariant: a set is arranged once between two changes, so no iterator over it is disturbed.
//!
//! 2, 9 and 1 go in a table of 8. 9 takes slot 1, so 1 probes on to slot 6, and the order is 9, 2, 1.
//! The table that CPython has after removals may be larger than the one that is made here.

use photofinish_program::Assumption;
use rustpython_vm::builtins::{PyFloat, PyInt, PySet, PyTuple};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::{Known, is_heap, keep_contents, table};
use crate::{mode, run};

/// Arranging a larger one after each change would cost too much.
const MOST_MEMBERS: usize = 1_000;
const LINEAR_PROBES: usize = 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arranged {
    AsInCPython,
    /// Its order in CPython depends on addresses, or on the hashes of text, which differ each time.
    Never,
}

/// `shows` says that the order will matter to what is being done. `None` unless this run made it.
pub fn arrange_set(object: &PyObject, shows: bool, vm: &VirtualMachine) -> Option<Arranged> {
    let entry = table(|table| {
        let entry = table.entries.get(&object.get_id())?;
        (entry.known.born || entry.known.scripts).then_some((entry.known, entry.arranged))
    });
    let (set, (known, was)) = object.downcast_ref::<PySet>().zip(entry)?;
    let now = was.unwrap_or_else(|| mode::unobserved(|| rearrange(set, known, vm)));
    table(|table| {
        table
            .entries
            .entry(object.get_id())
            .and_modify(|it| it.arranged = Some(now));
    });
    if shows && now == Arranged::Never {
        run::with(|run| run.facts.assumes.add(Assumption::SetOrder));
    }
    Some(now)
}

fn rearrange(set: &rustpython_vm::Py<PySet>, known: Known, vm: &VirtualMachine) -> Arranged {
    let size = super::native_base(set.class())
        .slots
        .as_sequence
        .length
        .load();
    let size = size.and_then(|size| size(set.as_object().sequence_unchecked(), vm).ok());
    if size.is_none_or(|size| size > MOST_MEMBERS) {
        return Arranged::Never;
    }
    let members = set.elements();
    if members.len() < 2 {
        return Arranged::AsInCPython;
    }
    if !members.iter().all(|member| has_fixed_hash(member, 2)) {
        return Arranged::Never;
    }
    let ordered = in_table_order(&members, vm);
    let is_same = ordered
        .iter()
        .zip(&members)
        .all(|(one, other)| one.is(other));
    if !is_same && run::with(run::RunState::is_current_edition) {
        keep_contents(set.as_object(), known, vm);
        set.clear();
        for member in ordered {
            set.add(member, vm).expect("a number can be hashed");
        }
    }
    Arranged::AsInCPython
}

fn has_fixed_hash(member: &PyObject, depth: u32) -> bool {
    let is_fixed = |item: &PyObjectRef| depth > 0 && has_fixed_hash(item, depth - 1);
    let real = member.downcast_ref::<PyFloat>();
    !is_heap(member.class())
        && (member.downcastable::<PyInt>()
            || real.is_some_and(|real| !real.to_f64().is_nan())
            || (member.downcast_ref::<PyTuple>())
                .is_some_and(|all| all.as_slice().iter().all(is_fixed)))
}

fn in_table_order(members: &[PyObjectRef], vm: &VirtualMachine) -> Vec<PyObjectRef> {
    let mut slots = vec![None; 8];
    for (member, used) in members.iter().zip(1_usize..) {
        place(
            &mut slots,
            (member.hash(vm).unwrap_or_default() as u64, member),
        );
        if used * 5 >= (slots.len() - 1) * 3 {
            let larger = vec![None; (used * 4 + 1).next_power_of_two()];
            for entry in std::mem::replace(&mut slots, larger).into_iter().flatten() {
                place(&mut slots, entry);
            }
        }
    }
    slots
        .into_iter()
        .flatten()
        .map(|(_, member)| member.clone())
        .collect()
}

fn place<T>(slots: &mut [Option<(u64, T)>], entry: (u64, T)) {
    let (mask, mut perturb) = (slots.len() - 1, entry.0);
    let mut at = entry.0 as usize & mask;
    loop {
        let probes = if at + LINEAR_PROBES <= mask {
            LINEAR_PROBES
        } else {
            0
        };
        if let Some(free) = slots[at..=at + probes]
            .iter_mut()
            .find(|slot| slot.is_none())
        {
            *free = Some(entry);
            return;
        }
        perturb >>= 5;
        at = (at * 5 + 1).wrapping_add(perturb as usize) & mask;
    }
}
