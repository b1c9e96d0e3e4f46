use photofinish_report::secrets::{has_secret, is_secret_name, mask_source};

#[test]
fn secrets_are_known_by_whole_words() {
    for name in [
        "password",
        "DB_PASSWORD",
        "self.apiKey",
        "api_key",
        "config['token']",
        "accessToken",
    ] {
        assert!(is_secret_name(name), "{name}");
    }
    for name in ["tokens", "tokenizer", "key", "secretary", "passed"] {
        assert!(!is_secret_name(name), "{name}");
    }
}

#[test]
fn a_secret_in_the_source_is_masked_wherever_it_stands() {
    for (source, masked) in [
        ("token = 'abc'  # abc", "token = '***'  # abc"),
        (
            "f(api_key=\"é-23456\")\nprint('é-23456')",
            "f(api_key=\"***\")\nprint('***')",
        ),
        (
            "c = {'password': b'x', 'user': 'y'}",
            "c = {'password': b'***', 'user': 'y'}",
        ),
        (
            "token = 'abc'; pwd = 'xyz'\nassert token != pwd and f('xyz')",
            "token = '***'; pwd = '***2'\nassert token != pwd and f('***2')",
        ),
        ("secret: str = 'it\\'s'", "secret: str = '***'"),
    ] {
        assert_eq!(
            (has_secret(source), mask_source(source).as_str()),
            (true, masked)
        );
    }
    assert!(!has_secret("token = 3\nprint('token', 'x')\npassword = ''"));
}

#[test]
fn masking_any_text_keeps_its_lines() {
    let pieces = [
        "token", "=", " ", "'", "\"", "\\", "…", "é", "abcdefg", "\n", ":", " (", "b",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..20_000 {
        let text: String = (0..random.usize(..14))
            .map(|_| random.choice(pieces).unwrap())
            .collect();
        assert_eq!(
            mask_source(&text).matches('\n').count(),
            text.matches('\n').count(),
            "{text:?}"
        );
    }
}
