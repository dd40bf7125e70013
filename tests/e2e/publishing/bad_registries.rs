//! Registries that lie, stall or send too much. Nothing that they send reaches the disk.

use serde_json::{Value, json};

use super::{
    Desk,
    mock::{Answer, Mock, digest},
    small_mod,
};

/// A registry with `arena` 1.0.0.
fn published() -> (Desk, Mock) {
    let (desk, mock) = (Desk::new(), Mock::plain());
    desk.publish(&mock.arena, "1.0.0", "");
    (desk, mock)
}

#[track_caller]
fn assert_refused(desk: &Desk, args: &str, words: &str) {
    desk.pull(&format!("{args} -o pulled/arena.wasm")).expect(2, &[words]);
    assert!(!desk.path("pulled").exists());
}

#[test]
fn another_file_key_name_or_version_is_refused() {
    let (desk, mock) = published();
    let (arena, good) = (&mock.arena, mock.stored("1.0.0"));
    assert_refused(&desk, &arena.replace("arena", "lobby"), "for the mod `arena`, not `lobby`");
    mock.store("2.0.0", good.clone());
    assert_refused(&desk, arena, "gave version 1.0.0 in place of 2.0.0");

    let forged = small_mod("arena", "1.0.0", "permissions = ['give-items']");
    mock.store(&digest(&forged), forged.clone());
    let layer =
        json!({"mediaType": "application/wasm", "digest": digest(&forged), "size": forged.len()});
    for (pointer, value, words) in [
        ("/layers/0", layer, "does not match its signature"),
        ("/annotations/bardo.signature.minisign.v1", json!("x".repeat(20_000)), "too large"),
        ("/layers/0/size", json!(1_u64 << 40), "at most 64 MiB"),
        ("/layers/0/size", json!(10), "sends over 10 bytes"),
        ("/layers/0/digest", json!("sha256:../../x"), "no SHA-256"),
        ("/layers/0/mediaType", json!("application/vnd.oci.image.layer.v1.tar"), "not a mod"),
        ("/layers", json!("none"), "damaged"),
        ("/annotations", json!({}), "has no signature"),
    ] {
        let mut manifest: Value = serde_json::from_slice(&good).unwrap();
        *manifest.pointer_mut(pointer).unwrap() = value;
        mock.store("1.0.0", manifest.to_string());
        assert_refused(&desk, &format!("{arena}:1.0.0"), words);
    }

    // An unsigned mod comes only when that is asked for, or by its digest.
    desk.run(&format!("pull {arena}:1.0.0")).expect(2, &["--key", "--unverified"]);
    desk.run(&format!("pull {arena}:1.0.0 --unverified")).expect(0, &["no key was checked"]);
    assert!(!desk.path("arena.wasm.minisig").exists());
    desk.run(&format!("pull {arena}@{} -o pinned.wasm", digest(&good))).expect(0, &["sha256 = "]);
}

#[test]
fn what_does_not_match_its_digest_is_refused() {
    let (desk, mock) = published();
    let (good, mut file) = (mock.stored("1.0.0"), desk.read("built.wasm"));
    mock.store(&digest(&good), [&good[..], b" "].concat());
    assert_refused(&desk, &format!("{}@{}", mock.arena, digest(&good)), "the manifest that came");

    let promised = digest(&file);
    mock.store(&promised, &file[..100]);
    assert_refused(&desk, &mock.arena, "the file that came");
    file[100] ^= 1;
    mock.store(&promised, file);
    assert_refused(&desk, &mock.arena, "the file that came");

    let header = format!("docker-content-digest: {promised}\r\n");
    mock.meddle(move |_| Some(Answer::Whole(200, header.clone(), good.clone())));
    assert_refused(&desk, &format!("{}:1.0.0", mock.arena), "the manifest that came");
}

#[test]
fn every_answer_is_bounded_in_size_and_time() {
    let (desk, mock) = published();
    for part in ["/tags/", "/manifests/", "/blobs/", "/token"] {
        let meddle = |answer: fn() -> Answer| {
            mock.meddle(move |request| match request.path.contains(part) {
                true => Some(answer()),
                false if part != "/token" => None,
                false => Some(Answer::with(401, "www-authenticate", r#"Bearer realm="/token""#)),
            })
        };
        meddle(|| Answer::Endless);
        assert_refused(&desk, &mock.arena, "sends over");
        meddle(|| Answer::Stall("HTTP/1.1 200 Mock\r\ncontent-length: 99999999999\r\n\r\n"));
        assert_refused(&desk, &mock.arena, "sends over");
        meddle(|| Answer::Stall("HTTP/1.1 200 Mock\r\ncontent-length: 99\r\n\r\n{"));
        assert_refused(&desk, &format!("{} --timeout 1", mock.arena), "took over 1 s");
    }
    mock.meddle(|_| Some(Answer::Stall("")));
    assert_refused(&desk, &format!("{} --timeout 1", mock.arena), "took over 1 s");
    mock.meddle(|_| Some(Answer::with(307, "location", "again")));
    assert_refused(&desk, &mock.arena, "redirects over 8 times");
    mock.meddle(|_| Some(Answer::Whole(200, "link: <?n=1>; rel=next\r\n".into(), "{}".into())));
    assert_refused(&desk, &mock.arena, "pages of tags");
}

#[test]
fn a_strangers_text_stays_text() {
    let (desk, mock) = published();
    desk.pull(&mock.arena).expect(0, &[]);
    let text = r#""\u001b[2J\u009b\u202e\r\npermissions  none""#;
    let settings: String = (0..99).map(|index| format!("\nz{index} = 1")).collect();
    let manifest = format!("description = {text}\n[settings]\n{text} = {text}{settings}");
    desk.publish(&mock.arena, "1.1.0", &manifest);
    let pulled = desk.pull(&mock.arena).expect(0, &["[2J", "and 72 more"]);

    let error = format!(r#"{{"errors": [{{"message": {text}}}]}}"#);
    mock.meddle(move |_| Some(Answer::Whole(503, String::new(), error.clone().into())));
    let failed = desk.pull(&mock.arena).expect(2, &["503", "[2J", "try again later"]);
    assert_eq!(failed.stderr.lines().count(), 1);
    let shown = pulled.stdout + &failed.stderr;
    assert!(!shown.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']), "{shown:?}");
    assert_eq!(shown.lines().filter(|line| line.trim().starts_with("permissions")).count(), 1);
}
