//! Finds a thread or an event of one run in another run of the same script.

use photofinish_report::recording::ThreadIndex;

use super::timeline::Timeline;

impl Timeline<'_> {
    /// The same event in another run of the script: same thread, expression and occurrence.
    pub fn twin_in(&self, other: &Timeline<'_>, at: usize) -> Option<usize> {
        let event = &self.events[at];
        let own = self.place_of(at).map(|place| &place.path);
        // A run that ends early may know an object by another name.
        let member = own.and_then(|path| path.member());
        let alike = |run: &Timeline<'_>, candidate: usize| {
            let that = &run.events[candidate];
            let theirs = run.place_of(candidate).map(|place| &place.path);
            that.span == event.span
                && that.op == event.op
                && (own == theirs
                    || member.is_some() && member == theirs.and_then(|path| path.member()))
        };
        let earlier = self.between(event.thread, 0, at).iter();
        let occurrence = earlier.filter(|&&own| alike(self, own)).count();
        let theirs = other.events_of(self.thread_in(other, event.thread)?).iter();
        theirs
            .copied()
            .filter(|&candidate| alike(other, candidate))
            .nth(occurrence)
    }

    pub fn thread_in(&self, other: &Timeline<'_>, thread: ThreadIndex) -> Option<ThreadIndex> {
        let own = self.thread(thread);
        other.threads().find(|&candidate| {
            let that = other.thread(candidate);
            that.path == own.path
                && that.is_task == own.is_task
                && (!own.is_task || that.name == own.name)
        })
    }
}
