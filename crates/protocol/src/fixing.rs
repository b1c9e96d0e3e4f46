//! Follows the replies to a request for fixes, and keeps what was found if the engine is lost.

use photofinish_report::fix::Fixes;

use crate::messages::{Loss, Reply};
use crate::watch::error_of;

#[derive(Debug, Default)]
pub struct FixWatch {
    so_far: Fixes,
}

impl FixWatch {
    /// Gives the fixes once the last reply has come.
    pub fn hear(&mut self, reply: Reply) -> Option<Fixes> {
        match reply {
            Reply::FixesSoFar(fixes) => self.so_far = *fixes,
            Reply::Fixes(fixes) => return Some(*fixes),
            Reply::Lost(loss) => return Some(self.salvage(&loss)),
            _ => {}
        }
        None
    }

    fn salvage(&mut self, loss: &Loss) -> Fixes {
        let mut fixes = std::mem::take(&mut self.so_far);
        match error_of(loss) {
            _ if !fixes.fixes.is_empty() => {}
            Some(error) if !fixes.needed => return Fixes::of_error(error),
            _ if *loss == Loss::Stopped => fixes.reason = Fixes::STOPPED.into(),
            _ => fixes.reason = format!("The search for a fix ended early. {}", loss.describe()),
        }
        fixes
    }
}
