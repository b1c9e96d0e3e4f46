//! The goals of the built-in lessons, on scripts that meet them and on scripts that only seem to.

use photofinish_course::{Exercise, Goal, Standing, standing};
use photofinish_engine::shortfall;

use crate::{check, within};

fn lessons() -> Vec<Exercise> {
    let text = include_str!("../../../../web/lessons.toml");
    photofinish_course::read(text).unwrap().exercises
}

/// Empty if the goal is met.
fn remark(lesson: &Exercise, goal: Goal, work: &str) -> String {
    let report = check(work, &within(5_000));
    match standing(goal, &report, work == lesson.script) {
        Standing::Met => String::new(),
        Standing::Unmet => report.verdict.name().into(),
        Standing::Refused(why) => why,
        Standing::Proved => shortfall(lesson, work).unwrap().unwrap_or_default(),
    }
}

#[test]
fn each_answer_meets_its_last_goal_and_no_starting_script_does() {
    for lesson in lessons() {
        let goal = *lesson.goals.last().unwrap();
        assert_eq!(remark(&lesson, goal, &lesson.answer), "", "{}", lesson.name);
        assert_ne!(remark(&lesson, goal, &lesson.script), "", "{}", lesson.name);
    }
}

#[test]
fn a_goal_goes_by_what_a_script_does() {
    const NESTED: &str = "with scanner:\n        with printer:";
    const BOTH: &str = "south.start()\nnorth.join()";
    let lessons = lessons();
    for (name, from_answer, from, to, expected) in [
        ("lock-order", true, NESTED, "with scanner, printer:", ""),
        ("lost-update", true, "visitors", "guests", ""),
        (
            "lost-update",
            true,
            "assert visitors == 2",
            "assert (\n    2 == visitors\n), 'lost'",
            "",
        ),
        (
            "pools",
            true,
            "total = sum(results)",
            "total = sum(list(results))\nprint(total)",
            "",
        ),
        (
            "lost-update",
            false,
            BOTH,
            "north.join()\nsouth.start()",
            "no longer overlap",
        ),
        ("lost-update", false, "assert", "# assert", "can be lost"),
        (
            "lost-update",
            false,
            "visitors == 2",
            "visitors >= 1",
            "can be lost",
        ),
        (
            "lost-update",
            false,
            "target=enter)",
            "target=int)\nenter()",
            "no thread or task",
        ),
        (
            "check-then-act",
            false,
            "assert tickets == 0",
            "assert True",
            "no assertion",
        ),
        (
            "check-then-act",
            false,
            "assert",
            "if False: assert",
            "no assertion",
        ),
        ("lock-order", true, "print(job)", "pass", "no longer prints"),
        (
            "philosophers",
            false,
            "range(3)]\nfor",
            "range(2)]\nfor",
            "only 2 threads",
        ),
        (
            "pools",
            false,
            "max_workers=2",
            "max_workers=1",
            "no longer overlap",
        ),
        (
            "asyncio",
            false,
            "await asyncio.gather(order(1), order(2))",
            "await order(1); await order(2)",
            "overlap",
        ),
        (
            "assumptions",
            false,
            "len(free) == 2",
            "False",
            "not because of",
        ),
    ] {
        let lesson = lessons.iter().find(|it| it.name == name).unwrap();
        let before = if from_answer {
            &lesson.answer
        } else {
            &lesson.script
        };
        let work = before.replace(from, to);
        assert_ne!(work, *before, "{name}: {from}");
        let remark = remark(lesson, *lesson.goals.last().unwrap(), &work);
        assert!(
            remark.contains(expected) && remark.is_empty() == expected.is_empty(),
            "{name}, {to}: {remark}"
        );
    }
}
