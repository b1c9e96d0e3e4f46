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
    Cancel "cancel",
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
    Sleep "sleep",
    Start "start",
    Submit "submit",
    TaskDone "task_done",
    Wait "wait",

    // On the disk, named after system calls. `Lookup` is of a folder on the way to a file.
    AppendFile "write(O_APPEND)",
    ChangeFolder "chdir(2)",
    Create "creat(2)",
    ListFolder "getdents(2)",
    Lookup "path_resolution(7)",
    MakeFolder "mkdir(2)",
    MoveAway "rename(2) from",
    MoveIn "rename(2) to",
    Open "open(2)",
    ReadFile "read(2)",
    Stat "stat(2)",
    Truncate "truncate(2)",
    Unlink "unlink(2)",
    WriteFile "write(2)",
    // On a file object. `Buffer` ends a line, and `BufferPart` does not.
    Buffer "fputs(3)",
    BufferPart "fwrite(3)",
    ReadAhead "fread(3)",
    Seek "fseek(3)",
    CloseFile "fclose(3)",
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
                | Self::CloseFile
                | Self::MoveAway
                | Self::Unlink
        )
    }

    /// Its place is a file object, and not the file.
    pub fn is_on_open_file(&self) -> bool {
        matches!(
            self,
            Self::Buffer | Self::BufferPart | Self::CloseFile | Self::ReadAhead | Self::Seek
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
