use photofinish_course::{Course, CourseError, Exercise, Goal, digest, read, write};
use photofinish_report::link::Link;

const STORED: &str = include_str!("../../../tests/compatibility/course-v1.toml");

#[test]
fn a_course_of_the_first_format_opens_with_the_same_digest() {
    let course = read(STORED).unwrap();
    let [exercise] = &course.exercises[..] else {
        panic!("{course:?}");
    };
    assert_eq!(exercise.goals, [Goal::Break, Goal::Prove]);
    assert_eq!(exercise.world.input, "2\n");
    assert_eq!(digest(exercise), "fc887f3db6a9a9e3");
    assert_eq!(
        read(&format!("\u{feff}{}", STORED.replace('\n', "\r\n"))),
        Ok(course)
    );
}

#[test]
fn any_text_survives_a_file_and_a_link() {
    for text in [
        "\u{27}\u{27}\u{27}\"\"\"\\",
        "a\r\nb\r",
        "\n[[exercises]]\n",
        "\0\u{7f}\u{202e}🧵\t",
    ] {
        let exercise = Exercise {
            title: format!("t{text}"),
            goals: Goal::ALL.into(),
            hints: vec![text.into()],
            text: text.into(),
            script: format!("s{text}"),
            harness: text.into(),
            answer: text.into(),
            ..Exercise::default()
        };
        let course = Course::of(text, vec![exercise.clone(), exercise]);
        assert_eq!(read(&write(&course)).as_ref(), Ok(&course));
        let link = Link::of_course(course);
        assert_eq!(
            Link::from_fragment(&link.fragment().unwrap()),
            Ok(Some(link))
        );
    }
}

#[test]
fn a_fault_is_named() {
    let fault = |from: &str, to: &str| read(&STORED.replace(from, to)).unwrap_err().to_string();
    assert!(fault("format = 1", "format = 2\nnew = 1").contains("later version"));
    assert!(fault("goals =", "goal =").contains("on line 6, unknown field `goal`"));
    assert!(fault("\"prove\"", "\"win\"").contains("unknown variant `win`"));
    assert_eq!(fault("\"break\", \"prove\"", ""), "Exercise 1 has no goal.");
    assert_eq!(read("format = 1\nexercises = []"), Err(CourseError::Empty));
    assert_eq!(read(&" ".repeat(3_000_000)), Err(CourseError::TooLarge));
}

#[test]
fn work_counts_only_in_its_own_setting() {
    let exercise = read(STORED).unwrap().exercises.remove(0);
    let (harness, mut world) = exercise.setting("mine");
    assert_eq!(exercise.work_in(&harness, &world), Some("mine"));
    assert_eq!(exercise.work_in("import solution", &world), None);
    world.input.clear();
    assert_eq!(exercise.work_in(&harness, &world), None);
}
