//! A story regrouped by thread.

use photofinish_report::{Chapter, Chapters, Story};

use crate::diagnose::Pair;
use crate::tell::named::Named;
use crate::tell::notes;

pub fn chapters(run: &Named<'_>, story: &Story, pair: Option<Pair>) -> Chapters {
    let in_time: Vec<_> = story
        .steps
        .chunk_by(|one, next| one.column == next.column)
        .collect();
    let mut by_thread: Vec<usize> = (0..in_time.len()).collect();
    by_thread.sort_by_key(|&index| in_time[index][0].column);
    let mut order = vec![String::new(); in_time.len()];
    let mut chapters = Vec::new();
    for (position, index) in by_thread.into_iter().enumerate() {
        order[index] = letter(position);
        chapters.push(Chapter {
            letter: letter(position),
            thread: story.threads[in_time[index][0].column].name.clone(),
            steps: in_time[index].iter().map(|step| step.number).collect(),
        });
    }
    let label = |number: u32| {
        let chapter = chapters
            .iter()
            .find(|chapter| chapter.steps.contains(&number));
        let letter = chapter.map_or("", |chapter| &chapter.letter);
        format!("{letter} (step {number})")
    };
    let conflict = (story.conflict.as_ref().zip(pair))
        .map(|(steps, pair)| notes::conflict(run, pair, &label(steps.to), &label(steps.from)));
    Chapters {
        chapters,
        order,
        conflict,
    }
}

/// A to Z, then AA.
fn letter(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 {
        last.into()
    } else {
        format!("{}{last}", letter(index / 26 - 1))
    }
}
