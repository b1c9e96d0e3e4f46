//! The order in which one run's threads take a lock while they hold another.

use std::collections::BTreeSet;

use photofinish_report::recording::PlaceIndex;

use super::timeline::Timeline;

/// The locks that nest, outermost first. `None` if they do so in no one order.
pub fn lock_order(run: &Timeline<'_>) -> Option<Vec<PlaceIndex>> {
    let mut pairs = BTreeSet::new();
    run.each_with_locks(|_, held| {
        let nested = held.windows(2).map(|pair| (pair[0].lock, pair[1].lock));
        pairs.extend(nested.filter(|(outer, inner)| outer != inner));
    });
    let mut left: BTreeSet<_> = pairs
        .iter()
        .flat_map(|&(outer, inner)| [outer, inner])
        .collect();
    let mut order = Vec::new();
    while !left.is_empty() {
        let inner: BTreeSet<_> = pairs
            .iter()
            .filter(|it| left.contains(&it.0))
            .map(|it| it.1)
            .collect();
        left.difference(&inner).next()?;
        order.extend(left.difference(&inner));
        left = inner;
    }
    Some(order)
}
