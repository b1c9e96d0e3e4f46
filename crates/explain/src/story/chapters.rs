//! A story regrouped by thread.

use photofinish_report::{Chapter, Chapters, Story};

pub fn chapters(story: &Story) -> Chapters {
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
    let conflict = story.conflict.as_ref().map(|conflict| {
        let mut text = conflict.text.clone();
        for number in [conflict.from, conflict.to] {
            let chapter = chapters
                .iter()
                .find(|chapter| chapter.steps.contains(&number));
            let letter = chapter.map_or("", |chapter| &chapter.letter);
            text = text.replacen(
                &format!("step {number} "),
                &format!("{letter} (step {number}) "),
                1,
            );
        }
        text
    });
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
