//! What the script is given: its files, input, arguments and replies.

mod change;
mod inputs;
mod layout;
mod list;
mod tabs;
mod taking;

use std::ops::Deref;
use std::rc::Rc;

use photofinish_report::world::World;

pub use change::{Change, Changed, Setting, is_record};
pub use inputs::Inputs;
pub use tabs::FileTabs;
pub use taking::{Aim, Taken, picker, use_taking};

/// A world that is cheap to copy and to compare, as the state is at every keystroke.
#[derive(Clone, Default)]
pub struct Given(Rc<World>);

impl Given {
    pub fn to_world(&self) -> World {
        World::clone(self)
    }
}

impl From<World> for Given {
    fn from(world: World) -> Self {
        Self(Rc::new(world))
    }
}

impl Deref for Given {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl PartialEq for Given {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}
