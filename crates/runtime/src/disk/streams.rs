//! Open files, and the buffers that stand between `write` and the disk.
//!
//! CPython has two. Text waits in the first until there are 8 KB of it, and then joins the bytes in
//! the second, which reach the file when they no longer fit or are flushed.

use std::hash::Hash;
use std::rc::Rc;

use photofinish_program::ObjectId;
use photofinish_report::recording::{Call, Op};

use super::cells::Cell;
use super::paths::Spot;
use super::{Data, Descriptor, Errno, MOST_BYTES, NodeId, SystemCall};

/// Linux's flags for `open`.
const WRITE_ONLY: u32 = 1;
const ACCESS: u32 = 3;
const CREATE: u32 = 64;
const EXCLUSIVE: u32 = 128;
const TRUNCATE: u32 = 512;
const APPEND: u32 = 1024;
const FOLDER_ONLY: u32 = 65_536;

const TEXT_CHUNK: usize = 8192;
const FIRST_DESCRIPTOR: Descriptor = 3;

#[derive(Clone)]
pub(super) struct Stream {
    node: NodeId,
    flags: u32,
    position: usize,
    text: Vec<u8>,
    bytes: Vec<u8>,
    /// What has been read from the file, and not yet by the script.
    ahead: Vec<u8>,
    /// A `with` or a log handler has it, and will not just let go of it.
    is_held: bool,
    birth: ObjectId,
    /// The thread that opened it, until another writes to it.
    owner: Option<u64>,
}

impl Stream {
    pub fn state(&self) -> impl Hash {
        let buffers = (&self.text, &self.bytes, &self.ahead);
        (self.node, self.flags, self.position, buffers, self.is_held)
    }

    fn waiting(&self) -> usize {
        self.text.len() + self.bytes.len()
    }

    fn appends(&self) -> bool {
        self.flags & APPEND != 0
    }

    fn only_writes(&self) -> bool {
        self.flags & ACCESS == WRITE_ONLY
    }
}

fn is_whole_lines(data: &[u8]) -> bool {
    data.last().is_none_or(|&last| last == b'\n')
}

impl SystemCall<'_> {
    fn stream(&mut self, descriptor: Descriptor) -> &mut Stream {
        let stream = self.disk.streams.get_mut(&descriptor);
        stream.expect("it was found to be open")
    }

    /// The file of a stream, if that is open.
    pub(super) fn node_of(&mut self, descriptor: Descriptor) -> Result<NodeId, Errno> {
        self.reads(Cell::IsOpen(descriptor));
        let node = self.disk.streams.get(&descriptor).map(|stream| stream.node);
        if node.is_none() {
            self.tell_of_stream(Call::Buffer, descriptor, None, &[]);
        }
        node.ok_or(Errno::BadDescriptor)
    }

    fn note_change(&mut self, descriptor: Descriptor) {
        let stream = self.stream(descriptor);
        let (birth, is_loose) = (stream.birth, !stream.is_held && stream.waiting() > 0);
        self.trace.changes.push(Some(birth));
        self.set_loose(descriptor, is_loose);
    }

    fn set_loose(&mut self, descriptor: Descriptor, is_loose: bool) {
        let is_news = match is_loose {
            true => self.disk.loose.insert(descriptor),
            false => self.disk.loose.remove(&descriptor),
        };
        if is_news {
            self.writes_privately(Cell::IsLoose(descriptor));
        }
    }

    /// `birth` tells a loop's turn whether the stream is its own.
    pub fn open(
        &mut self,
        path: &str,
        flags: u32,
        mode: u32,
        birth: ObjectId,
    ) -> Result<Descriptor, Errno> {
        let node = self.node_to_open(path, flags, mode)?;
        let appends = flags & APPEND != 0;
        // It learns where the file ends, but only a `tell` or a read can show that.
        match appends && self.is_file(node) {
            true if self.knows_additions() => self.adds_to(Cell::Contents(node)),
            true => self.reads(Cell::Contents(node)),
            false => {}
        }
        let thread = self.caller.thread;
        // Were they the lowest free numbers, as they really are, each `open` would race with all others.
        let descriptor = (thread >> 25 << 24) + FIRST_DESCRIPTOR + self.count();
        let stream = Stream {
            node,
            flags,
            position: usize::from(appends) * self.disk.contents(node).len(),
            text: Vec::new(),
            bytes: Vec::new(),
            ahead: Vec::new(),
            is_held: false,
            birth,
            owner: Some(thread),
        };
        self.disk.node(node).users += 1;
        self.disk.streams.insert(descriptor, stream);
        self.writes_privately(Cell::IsOpen(descriptor));
        self.writes_privately(Cell::Stream(descriptor));
        Ok(descriptor)
    }

    fn is_file(&mut self, node: NodeId) -> bool {
        matches!(self.disk.node(node).data, Data::File(_))
    }

    fn node_to_open(&mut self, path: &str, flags: u32, mode: u32) -> Result<NodeId, Errno> {
        let creates = flags & CREATE != 0;
        let (op, call) = match creates {
            true => (Op::Write, Call::Create),
            false => (Op::Read, Call::Open),
        };
        let spot = self.approach(path, op, &call)?;
        // Of several threads that open a new log, it does not matter which one makes it.
        let is_for_appending = flags & (CREATE | EXCLUSIVE | TRUNCATE | APPEND) == CREATE | APPEND
            && mode == 0o666
            && self.knows_additions()
            && !self.caller.is_alone
            && (spot.node.is_none() || self.disk.entry(spot.folder, &spot.name).is_for_appending);
        if is_for_appending {
            self.adds_to(spot.cell());
            self.might_add_to(Cell::Listing(spot.folder));
        } else {
            self.reads(spot.cell());
        }
        if creates && flags & EXCLUSIVE != 0 {
            self.expect_nothing(&spot, Call::Create)?;
        }
        if creates && spot.node.is_none() {
            return self.create_file(&spot, mode, is_for_appending);
        }
        let node = self.expect(&spot, op, &call)?;
        match self.disk.is_folder(node) {
            true if flags & ACCESS != 0 || creates => return Err(Errno::IsFolder),
            false if flags & FOLDER_ONLY != 0 => return Err(Errno::NotFolder),
            _ => {}
        }
        if flags & TRUNCATE != 0 && self.is_file(node) {
            self.resize(node, 0)?;
            self.tell(Op::Write, Call::Truncate, &spot.path, Some(node));
        } else {
            self.tell(Op::Read, Call::Open, &spot.path, Some(node));
        }
        Ok(node)
    }

    fn create_file(&mut self, spot: &Spot, mode: u32, appends: bool) -> Result<NodeId, Errno> {
        if spot.must_be_folder {
            return Err(Errno::IsFolder);
        }
        let node = self.create(spot, Data::File(Rc::default()), mode)?;
        match appends {
            true => (self.disk.entry_mut(spot.folder, &spot.name)).is_for_appending = true,
            false => self.writes(spot.cell()),
        }
        self.tell(Op::Write, Call::Create, &spot.path, Some(node));
        Ok(node)
    }

    /// The contents of a file, made this long.
    fn sized(&mut self, node: NodeId, size: usize) -> Result<&mut Vec<u8>, Errno> {
        let others = self.disk.bytes - self.disk.contents(node).len();
        if size > MOST_BYTES.saturating_sub(others) {
            return Err(Errno::NoSpace);
        }
        self.disk.bytes = others + size;
        self.stamp(node);
        let Data::File(contents) = &mut self.disk.node(node).data else {
            unreachable!("only a file is written");
        };
        if size == 0 {
            *contents = Rc::default();
        }
        let contents = Rc::make_mut(contents);
        contents.resize(size, 0);
        Ok(contents)
    }

    fn resize(&mut self, node: NodeId, size: usize) -> Result<(), Errno> {
        self.writes(Cell::Contents(node));
        self.sized(node, size).map(drop)
    }

    pub fn truncate(&mut self, descriptor: Descriptor, size: usize) -> Result<(), Errno> {
        let node = self.node_of(descriptor)?;
        if self.stream(descriptor).flags & ACCESS == 0 || !self.is_file(node) {
            return Err(Errno::Invalid);
        }
        self.resize(node, size)?;
        self.tell_of_node(Op::Write, Call::Truncate, node);
        Ok(())
    }

    pub fn read(&mut self, descriptor: Descriptor, most: usize) -> Result<Vec<u8>, Errno> {
        let node = self.node_of(descriptor)?;
        if self.stream(descriptor).only_writes() {
            return Err(Errno::BadDescriptor);
        } else if self.disk.is_folder(node) {
            return Err(Errno::IsFolder);
        }
        self.reads(Cell::Stream(descriptor));
        self.reads(Cell::Contents(node));
        let position = self.stream(descriptor).position;
        let rest = self.disk.contents(node).get(position..).unwrap_or_default();
        let data = rest[..most.min(rest.len())].to_vec();
        if !data.is_empty() {
            self.stream(descriptor).position += data.len();
            self.writes(Cell::Stream(descriptor));
            self.note_change(descriptor);
        }
        self.tell_of_stream(Call::ReadAhead, descriptor, Some(node), &[]);
        // Most reads end with one more call, which finds that nothing is left.
        if !data.is_empty() || position == 0 {
            self.tell_of_node(Op::Read, Call::ReadFile, node);
        }
        Ok(data)
    }

    /// Goes straight to the file.
    pub fn write(&mut self, descriptor: Descriptor, data: &[u8]) -> Result<(), Errno> {
        let node = self.node_of(descriptor)?;
        let stream = self.stream(descriptor);
        if stream.flags & ACCESS == 0 {
            return Err(Errno::BadDescriptor);
        }
        let (appends, only_writes) = (stream.appends(), stream.only_writes());
        let position = stream.position;
        let before = self.disk.contents(node);
        let (length, start) = (before.len(), if appends { before.len() } else { position });
        let is_addition = self.knows_additions()
            && only_writes
            && (data.is_empty() || start == length && is_whole_lines(before))
            && is_whole_lines(data);
        match is_addition {
            true => self.adds_to(Cell::Stream(descriptor)),
            false => self.writes(Cell::Stream(descriptor)),
        }
        if !self.is_file(node) {
            return Ok(());
        }
        match (is_addition, data.is_empty()) {
            (false, true) => {}
            (true, true) => self.might_add_to(Cell::Contents(node)),
            (false, false) => self.writes(Cell::Contents(node)),
            (true, false) => {
                self.adds_to(Cell::Contents(node));
                match appends {
                    true => self.reads(Cell::End(node)),
                    false => self.adds_to(Cell::End(node)),
                }
            }
        }
        if !data.is_empty() {
            let end = start.saturating_add(data.len());
            self.sized(node, end.max(length))?[start..end].copy_from_slice(data);
            self.stream(descriptor).position = end;
            let call = match appends {
                true => Call::AppendFile,
                false => Call::WriteFile,
            };
            self.tell_of_node(Op::Write, call, node);
        }
        Ok(())
    }

    /// `capacity` is that of the buffer for bytes.
    pub fn buffer(
        &mut self,
        descriptor: Descriptor,
        data: &[u8],
        is_text: bool,
        capacity: usize,
    ) -> Result<(), Errno> {
        let (node, thread) = (self.node_of(descriptor)?, self.caller.thread);
        let stream = self.stream(descriptor);
        stream.owner = stream.owner.filter(|&owner| owner == thread);
        let waiting = [&stream.bytes[..], &stream.text, data];
        let is_lines = stream.only_writes() && waiting.into_iter().all(is_whole_lines);
        if is_lines && self.knows_additions() {
            self.adds_to(Cell::Stream(descriptor));
            self.might_add_to(Cell::Contents(node));
        } else {
            self.writes(Cell::Stream(descriptor));
        }
        let call = match is_whole_lines(data) {
            true => Call::Buffer,
            false => Call::BufferPart,
        };
        self.tell_of_stream(call, descriptor, Some(node), data);
        // CPython keeps no place in the text that it has read ahead, so a write comes after all that.
        let stream = self.stream(descriptor);
        let unread = std::mem::take(&mut stream.ahead).len();
        if !is_text {
            stream.position = stream.position.saturating_sub(unread);
            self.buffer_bytes(descriptor, data, capacity)?;
        } else {
            if data.len() >= TEXT_CHUNK {
                self.hand_over_text(descriptor, capacity)?;
            }
            self.stream(descriptor).text.extend_from_slice(data);
            if self.stream(descriptor).text.len() >= TEXT_CHUNK {
                self.hand_over_text(descriptor, capacity)?;
            }
        }
        self.note_change(descriptor);
        Ok(())
    }

    fn hand_over_text(&mut self, descriptor: Descriptor, capacity: usize) -> Result<(), Errno> {
        let text = std::mem::take(&mut self.stream(descriptor).text);
        self.buffer_bytes(descriptor, &text, capacity)
    }

    fn buffer_bytes(&mut self, to: Descriptor, data: &[u8], capacity: usize) -> Result<(), Errno> {
        let used = self.stream(to).bytes.len();
        if data.len() >= capacity || used + data.len() > capacity {
            // Which write it is that overflows depends on their order.
            self.writes(Cell::Stream(to));
            self.send_bytes(to)?;
            if data.len() >= capacity {
                self.trace.is_coarse |= used > 0;
                return self.write(to, data);
            }
        }
        self.stream(to).bytes.extend_from_slice(data);
        Ok(())
    }

    fn send_bytes(&mut self, descriptor: Descriptor) -> Result<(), Errno> {
        let bytes = std::mem::take(&mut self.stream(descriptor).bytes);
        self.write(descriptor, &bytes)
    }

    /// Says how much was waiting.
    pub fn flush(&mut self, descriptor: Descriptor, capacity: usize) -> Result<usize, Errno> {
        self.node_of(descriptor)?;
        let stream = self.stream(descriptor);
        let waiting = stream.waiting();
        let is_twofold = waiting > capacity && !stream.bytes.is_empty() && !stream.text.is_empty();
        let text = std::mem::take(&mut stream.text);
        stream.bytes.extend(text);
        self.trace.is_coarse |= is_twofold;
        self.send_bytes(descriptor)?;
        if waiting > 0 {
            self.note_change(descriptor);
        }
        Ok(waiting)
    }

    /// Text that another thread has written since the last flush is lost, as it is in CPython.
    pub fn close(&mut self, descriptor: Descriptor) -> Result<(), Errno> {
        let node = self.node_of(descriptor)?;
        if self.stream(descriptor).flags & ACCESS != 0 {
            self.send_bytes(descriptor)?;
        }
        self.writes(Cell::IsOpen(descriptor));
        self.note_change(descriptor);
        self.tell_of_stream(Call::CloseFile, descriptor, Some(node), &[]);
        self.forget(descriptor);
        self.writes_privately(Cell::Stream(descriptor));
        Ok(())
    }

    fn forget(&mut self, descriptor: Descriptor) {
        self.set_loose(descriptor, false);
        if let Some(stream) = self.disk.streams.remove(&descriptor) {
            self.disk.release(stream.node);
        }
    }

    pub fn is_open(&mut self, descriptor: Descriptor) -> bool {
        self.reads(Cell::IsOpen(descriptor));
        self.disk.streams.contains_key(&descriptor)
    }

    /// `whence` is 0, 1 or 2, as for `lseek`.
    pub fn seek(&mut self, descriptor: Descriptor, by: i64, whence: u8) -> Result<usize, Errno> {
        let node = self.node_of(descriptor)?;
        self.reads(Cell::Stream(descriptor));
        if whence == 2 || self.stream(descriptor).appends() {
            self.reads(Cell::Contents(node));
        }
        let position = self.stream(descriptor).position;
        let from = match whence {
            0 => 0,
            1 => position,
            2 => self.disk.contents(node).len(),
            _ => return Err(Errno::Invalid),
        };
        let to = usize::try_from(by.saturating_add(from as i64)).or(Err(Errno::Invalid))?;
        if (by, whence) != (0, 1) {
            self.tell_of_stream(Call::Seek, descriptor, Some(node), &[]);
        }
        if to != position {
            self.stream(descriptor).position = to;
            self.writes(Cell::Stream(descriptor));
            self.note_change(descriptor);
        }
        Ok(to)
    }

    /// How many bytes are yet to be written.
    pub fn waiting(&mut self, descriptor: Descriptor) -> Result<usize, Errno> {
        self.node_of(descriptor)?;
        self.reads(Cell::Stream(descriptor));
        Ok(self.stream(descriptor).waiting())
    }

    pub fn ahead(&mut self, descriptor: Descriptor) -> Result<Vec<u8>, Errno> {
        self.node_of(descriptor)?;
        self.reads(Cell::Stream(descriptor));
        Ok(self.stream(descriptor).ahead.clone())
    }

    pub fn set_ahead(&mut self, descriptor: Descriptor, data: &[u8]) -> Result<(), Errno> {
        let node = self.node_of(descriptor)?;
        self.reads(Cell::Stream(descriptor));
        if self.stream(descriptor).ahead != data {
            self.tell_of_stream(Call::ReadAhead, descriptor, Some(node), &[]);
            self.stream(descriptor).ahead = data.to_vec();
            self.writes(Cell::Stream(descriptor));
            self.note_change(descriptor);
        }
        Ok(())
    }

    pub fn hold(&mut self, descriptor: Descriptor) -> Result<(), Errno> {
        self.node_of(descriptor)?;
        self.stream(descriptor).is_held = true;
        self.writes_privately(Cell::Stream(descriptor));
        self.set_loose(descriptor, false);
        Ok(())
    }

    /// Nothing refers to its file object any more. Says whether it is sure that, if there is anything
    /// to flush, this thread would be the one to do so in every schedule.
    pub fn let_go(&mut self, descriptor: Descriptor) -> bool {
        let Some(stream) = self.disk.streams.get(&descriptor) else {
            return true;
        };
        if stream.waiting() == 0 {
            self.forget(descriptor);
            return true;
        }
        let is_own = stream.owner == Some(self.caller.thread);
        self.disk.dropped.push(descriptor);
        is_own
    }

    /// As the interpreter does at its exit. A stream that is still held is a daemon's, and is lost.
    pub fn flush_loose(&mut self) -> Result<(), Errno> {
        let mut loose = self.disk.loose.clone().into_iter();
        loose.try_for_each(|descriptor| self.flush(descriptor, usize::MAX).map(drop))
    }
}
