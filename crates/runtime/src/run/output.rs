//! Standard output and standard error. Each thread assembles its own lines.

use super::RunState;

impl RunState {
    /// `finished` hears of each line that `text` completes.
    pub fn write(&mut self, text: &str, standard_error: bool, mut finished: impl FnMut(&str)) {
        let unfinished = &mut self.threads[self.current].unfinished[usize::from(standard_error)];
        for piece in text.split_inclusive('\n') {
            unfinished.push_str(piece.strip_suffix('\n').unwrap_or(piece));
            if piece.ends_with('\n') {
                let line = std::mem::take(unfinished);
                finished(&line);
                self.lines.extend((!standard_error).then_some(line));
            }
        }
        if !text.is_empty() {
            self.changed_privately();
        }
    }

    /// Ends the lines that have no line break. `finished` hears whose each is, and its stream.
    pub fn flush(&mut self, mut finished: impl FnMut(usize, bool, &str)) {
        for thread in &mut self.threads {
            for (line, standard_error) in std::mem::take(&mut thread.unfinished)
                .into_iter()
                .zip([false, true])
            {
                if !line.is_empty() {
                    finished(thread.actor, standard_error, &line);
                    self.lines.extend((!standard_error).then_some(line));
                }
            }
        }
    }
}
