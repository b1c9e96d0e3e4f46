//! The method, built-in or operator behind an event.

use serde::{Deserialize, Serialize};

/// Keeps each variant and its name in one row, so that the two directions cannot disagree.
macro_rules! calls {
    ($($variant:ident $name:literal,)*) => {
        /// A call has a variant of its own if a diagnosis or a sentence depends on it.
        #[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Call {
            $($variant,)*
            Other(Box<str>),
        }

        impl Call {
            pub fn named(name: &str) -> Self {
                match name {
                    $($name => Self::$variant,)*
                    _ => Self::Other(name.into()),
                }
            }

            /// As Python spells it.
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Other(name) => name,
                }
            }
        }
    };
}

calls! {
    Acquire "acquire",
    Clear "clear",
    Close "close",
    Del "del",
    DelAttr "delattr",
    Discard "discard",
    Get "get",
    GetAttr "getattr",
    GetNowait "get_nowait",
    HasAttr "hasattr",
    HeapPop "heappop",
    HeapPushPop "heappushpop",
    In "in",
    Join "join",
    Next "next",
    Notify "notify",
    NotifyAll "notify_all",
    Pop "pop",
    PopItem "popitem",
    PopLeft "popleft",
    Put "put",
    PutNowait "put_nowait",
    Remove "remove",
    Result "result",
    Set "set",
    SetAttr "setattr",
    SetException "set_exception",
    SetResult "set_result",
    Start "start",
    Submit "submit",
    TaskDone "task_done",
    Wait "wait",
}

impl Call {
    /// It changes a container and gives back an item, so it reads as well.
    pub fn takes_an_item(&self) -> bool {
        matches!(
            self,
            Self::Pop | Self::PopItem | Self::PopLeft | Self::HeapPop | Self::HeapPushPop
        )
    }

    /// It takes away something that another thread may count on.
    pub fn takes_down(&self) -> bool {
        matches!(
            self,
            Self::Del
                | Self::Clear
                | Self::Close
                | Self::Remove
                | Self::Discard
                | Self::Pop
                | Self::PopItem
                | Self::PopLeft
        )
    }

    /// It is another way to write `object.name`.
    pub fn is_attribute_access(&self) -> bool {
        matches!(
            self,
            Self::GetAttr | Self::SetAttr | Self::HasAttr | Self::DelAttr
        )
    }
}
