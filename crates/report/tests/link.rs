use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use photofinish_report::link::{Link, LinkError, MAX_BYTES};

const SOURCE: &str = "import threading\n\nprint(\"héllo <b> & 100% 🧵\")\n";

fn full() -> Link {
    Link {
        source: SOURCE.into(),
        schedule: Some("pf1_f9c01d2aa_1-9.8.1-2_x7501".into()),
        view: Some("diff".into()),
        step: Some(3),
        choices: None,
        verbose: true,
        ..Link::default()
    }
}

fn packed(json: &[u8]) -> String {
    format!(
        "v1={}z",
        URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json, 1))
    )
}

/// Links like these are in people's hands. Add files; never change one.
#[test]
fn links_of_every_version_open() {
    let open = |text: &str| Link::from_fragment(text.trim());
    assert_eq!(
        open(include_str!("links/code.txt")),
        Ok(Some(Link::of_source(SOURCE)))
    );
    assert_eq!(open(include_str!("links/v1.txt")), Ok(Some(full())));
}

#[test]
fn any_link_comes_back_as_it_went() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let source = (0..random.usize(..300)).map(|_| random.char(..)).collect();
        let link = Link {
            source,
            step: random.bool().then(|| random.u32(..)),
            ..full()
        };
        let url = link.url("https://example.org/a/?b#old").unwrap();
        let fragment = url.strip_prefix("https://example.org/a/?b#").unwrap();
        assert_eq!(Link::from_fragment(fragment), Ok(Some(link)));
    }
}

#[test]
fn a_link_cut_anywhere_is_damaged() {
    let fragment = full().fragment().unwrap();
    for end in "v1=".len()..fragment.len() {
        assert_eq!(
            Link::from_fragment(&fragment[..end]),
            Err(LinkError::Damaged),
            "at {end}"
        );
    }
}

#[test]
fn a_changed_character_never_opens_another_script() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2_000 {
        let mut fragment = full().fragment().unwrap();
        let at = random.usize(3..fragment.len());
        fragment.replace_range(at..=at, &random.alphanumeric().to_string());
        let read = Link::from_fragment(&fragment);
        assert!(
            read == Err(LinkError::Damaged) || read == Ok(Some(full())),
            "{fragment}"
        );
    }
}

#[test]
fn punctuation_after_a_link_is_ignored() {
    let fragment = full().fragment().unwrap() + ").";
    assert_eq!(Link::from_fragment(&fragment), Ok(Some(full())));
}

#[test]
fn what_is_too_large_is_neither_made_nor_read() {
    let large = "a".repeat(MAX_BYTES + 1);
    assert_eq!(
        Link::from_fragment(&packed(large.as_bytes())),
        Err(LinkError::TooLarge)
    );
    assert_eq!(
        Link::from_fragment(&format!("code={large}")),
        Err(LinkError::TooLarge)
    );
    assert_eq!(Link::of_source(large).fragment(), Err(LinkError::TooLarge));
}

#[test]
fn other_fragments_are_told_apart() {
    assert_eq!(Link::from_fragment("#result"), Ok(None));
    assert_eq!(Link::from_fragment("#view=lines"), Ok(None));
    assert_eq!(Link::from_fragment("#v4=abc"), Err(LinkError::Newer));
    assert_eq!(Link::from_fragment("#code=%FF"), Err(LinkError::Damaged));
    assert_eq!(Link::from_fragment(&packed(b"{}")), Err(LinkError::Damaged));
    let later = packed(br#"{"source":"x","new":1}"#);
    assert_eq!(Link::from_fragment(&later), Ok(Some(Link::of_source("x"))));
}

#[test]
fn forty_lines_fit_in_a_thousand_characters() {
    let script = include_str!("../../../tests/corpus/classic/treiber_stack_reuse.py");
    let lines: Vec<_> = script.lines().collect();
    let link = Link {
        source: lines[..40].join("\n"),
        ..full()
    };
    assert!(link.url("https://example.org/photofinish/").unwrap().len() <= 1_000);
}

#[test]
fn a_link_that_was_cut_or_escaped_again_is_damaged() {
    for fragment in [
        "#v1",
        "#v3",
        "#v1%3DeNq",
        "#code",
        "#code=",
        "#code=a%20b%",
        "#code=a%20b%0",
        "#code=import%2",
    ] {
        assert_eq!(
            Link::from_fragment(fragment),
            Err(LinkError::Damaged),
            "{fragment}"
        );
    }
    assert_eq!(
        Link::from_fragment("#code=n=5%2"),
        Ok(Some(Link::of_source("n=5%2")))
    );
    assert_eq!(Link::from_fragment("#lesson=locks"), Ok(None));
}
