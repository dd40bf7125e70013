//! What an author may publish, and what a pull does to the file that is there.

use std::{fs, io::Read, os::unix::fs::PermissionsExt};

use bardo_tests::Run;
use serde_json::json;

use super::{Desk, mock::Mock, small_mod};

#[test]
fn a_pull_shows_what_changed_and_waits_for_leave_when_permissions_grow() {
    let (desk, Mock { arena, .. }) = (Desk::new(), Mock::plain());
    desk.publish(&arena, "1.0.0", "permissions = ['item-loss']\n[settings]\ndelay = 5\nold = 1");
    let first = desk.read("built.wasm");
    let key = &desk.key;
    let entry =
        format!("source = \"{arena}\"\n  trusted_keys = [\"{key}\"]\n  allow = [\"item-loss\"]");
    desk.pull(&arena).expect(0, &["item-loss (a config must give it)", &entry]);
    let mut reader = fs::File::open(desk.path("arena.wasm")).unwrap();
    fs::set_permissions(desk.path("arena.wasm"), fs::Permissions::from_mode(0o640)).unwrap();

    let more = "permissions = ['item-loss', 'kill', 'timers']\n[settings]\ndelay = 9";
    desk.publish(&arena, "1.1.0", more);
    let changes = [
        "permissions: adds kill",
        "permissions: adds timers",
        "settings.delay: from 5 to 9",
        "settings.old: drops 1",
        "version: from 1.0.0 to 1.1.0",
    ];
    desk.pull(&arena).expect(1, &changes).expect(1, &["pass --allow kill.", "left as it was"]);
    desk.pull(&format!("{arena} --replace")).expect(1, &["--allow kill"]);
    desk.pull(&format!("{arena} --allow kill --dry-run")).expect(0, &["would write"]);
    assert_eq!(desk.read("arena.wasm"), first);

    let pulled = desk.pull(&format!("{arena} --allow kill --json")).expect(0, &[]).json_lines();
    assert_eq!(pulled[0]["previous_version"], "1.0.0");
    assert_eq!(pulled[0]["ungranted"], json!(["item-loss", "kill"]));
    assert_eq!(desk.read("arena.wasm"), desk.read("built.wasm"));
    assert_eq!(desk.path("arena.wasm").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    // Whoever had the old file open still reads all of it.
    let mut still_open = Vec::new();
    reader.read_to_end(&mut still_open).unwrap();
    assert_eq!(still_open, first);
}

#[test]
fn a_change_of_code_is_told_from_a_change_of_manifest() {
    let (desk, Mock { arena, .. }) = (Desk::new(), Mock::plain());
    let changed_keys = |version: &str, built: Vec<u8>| {
        desk.write("built.wasm", built);
        desk.run(&format!("publish built.wasm {arena}:{version} --key-file author.key"))
            .expect(0, &[]);
        let pulled = desk.pull(&format!("{arena} --json")).expect(0, &[]).json_lines();
        let changes = pulled[0]["changes"].as_array().unwrap().iter();
        changes.map(|change| change["key"].clone()).collect::<Vec<_>>()
    };
    let with_section = |version: &str, name: &str, data: &str| {
        let head = [0, (1 + name.len() + data.len()) as u8, name.len() as u8];
        let built = small_mod("arena", version, "");
        changed_keys(version, [&built, &head[..], name.as_bytes(), data.as_bytes()].concat())
    };
    assert!(with_section("1.0.0", "note", "a").is_empty());
    assert_eq!(with_section("1.1.0", "note", "a"), ["version"]);
    assert_eq!(with_section("1.2.0", "note", "b"), ["version", "code"]);
    assert_eq!(with_section("1.3.0", "bardo-source-v1:a.lua", "b"), ["version", "scripts"]);
    // A component goes out as it is, though Bardo would put its sections in another order.
    assert_eq!(desk.read("arena.wasm"), desk.read("built.wasm"));
}

#[test]
fn only_a_plain_upgrade_replaces_a_file_unasked() {
    let (desk, mock) = (Desk::new(), Mock::plain());
    desk.publish(&mock.arena, "1.5.0", "");
    for (there, words) in [
        (small_mod("arena", "1.10.0", ""), "goes back from 1.10.0 to 1.5.0"),
        (small_mod("arena", "1.5.0", "# patched"), "1.5.0 too, with other bytes"),
        (small_mod("arena", "1.0.0", "storage_version = 2"), "storage version goes back from 2"),
        (small_mod("lobby", "1.0.0", ""), "another mod, `lobby`"),
        (b"notes".to_vec(), "cannot be read as a mod"),
    ] {
        desk.write("arena.wasm", &there);
        desk.pull(&mock.arena).expect(1, &[words, "--replace"]);
        assert_eq!(desk.read("arena.wasm"), there);
        desk.pull(&format!("{} --replace", mock.arena)).expect(0, &["Pulled"]);
        assert_eq!(desk.read("arena.wasm"), desk.read("built.wasm"));
    }
    desk.pull(&format!("{} -o author.key", mock.arena)).expect(2, &["must end in .wasm"]);

    // A pull that was cut off between its two files is mended by the next, with no download.
    mock.meddle(|_| None);
    let signature = desk.read("arena.wasm.minisig");
    desk.write("arena.wasm.minisig", "of the last version");
    desk.pull(&mock.arena).expect(0, &["Pulled"]);
    desk.pull(&mock.arena).expect(0, &["up to date"]);
    assert_eq!(desk.read("arena.wasm.minisig"), signature);
    assert!(mock.requests().iter().all(|request| !request.path.contains("/blobs/")));
}

#[test]
fn a_config_pulls_all_of_its_mods_or_none_and_serve_never_fetches() {
    let (desk, mock, second) = (Desk::new(), Mock::plain(), Mock::plain());
    for version in ["1.9.0", "1.10.0", "2.0.0", "3.0.0-rc.1"] {
        desk.publish(&mock.arena, version, "[settings]\ndelay = 5");
    }
    desk.pull(&mock.arena).expect(0, &["version      2.0.0"]);
    desk.publish(&second.arena, "1.0.0", "");
    let configure = |version: &str, allow: &str| {
        let config = format!(
            "trusted_keys = ['{}']
            [[mods]]
            name = 'arena'
            path = 'mods/a.wasm'
            source = '{}'
            version = '{version}'
            settings = {{ delay = 7 }}
            [[mods]]
            name = 'duel'
            signed_as = 'arena'
            path = 'mods/b.wasm'
            source = '{}'
            allow = [{allow}]",
            desk.key, mock.arena, second.arena
        );
        desk.write("host/world.toml", config);
    };
    let run = |command: &str| desk.run(&format!("{command} --config host/world.toml"));
    configure("<2", "");
    mock.meddle(|_| None);
    run("serve --stdio").expect(2, &["a.wasm", "bardo pull --config"]);
    assert!(mock.requests().is_empty());
    run("pull --username ada --password-file author.pub").expect(2, &["several registries"]);
    run("pull").expect(0, &["version      1.10.0", "Pulled duel to host/mods/b.wasm"]);
    run("serve --stdio").expect(0, &[]);

    configure("2.0.0", "");
    desk.publish(&second.arena, "1.1.0", "permissions = ['kill']");
    let before = desk.read("host/mods/a.wasm");
    run("pull").expect(1, &["another mod is held back", "--allow kill"]);
    assert_eq!(desk.read("host/mods/a.wasm"), before);
    configure("2.0.0", "'kill'");
    run("pull").expect(0, &["from 1.10.0 to 2.0.0", "adds kill"]);
    run("serve --stdio").expect(0, &[]);

    configure(">=2", "'kill'");
    desk.publish(&mock.arena, "2.1.0", "");
    run("pull --name arena").expect(1, &["would not start under the config's settings"]);
    assert_eq!(desk.path("host/mods").read_dir().unwrap().count(), 4);
}

#[test]
fn a_version_keeps_its_bytes_and_changes_its_key_only_when_asked() {
    let (desk, mock) = (Desk::new(), Mock::plain());
    let publish = |more: &str| desk.run(&format!("publish built.wasm {}{more}", mock.arena));
    desk.publish(&mock.arena, "1.0.0", "");
    let manifest = mock.stored("1.0.0");
    publish(":stable --key-file author.key").expect(0, &["was published already"]);
    assert_eq!(mock.stored("stable"), manifest);
    publish(":2.0.0 --key-file author.key").expect(2, &["another version than the manifest's"]);

    desk.new_key("next");
    publish(" --key-file next.key").expect(2, &["--sign-again"]);
    assert_eq!(mock.stored("1.0.0"), manifest);
    publish(" --key-file next.key --sign-again").expect(0, &["is published"]);
    desk.pull(&mock.arena).expect(2, &["not trusted"]);
    desk.pull(&format!("{} --key next.pub", mock.arena)).expect(0, &[]);

    let manifest = mock.stored("1.0.0");
    desk.write("built.wasm", small_mod("arena", "1.0.0", "# other"));
    publish(" --key-file next.key --sign-again")
        .expect(2, &["with other bytes", "raise `version`"]);
    assert_eq!(mock.stored("1.0.0"), manifest);
    desk.write("built.wasm", small_mod("arena", "1.0", ""));
    publish(" --key-file next.key").expect(2, &["three numbers"]);
}

#[test]
fn a_key_is_private_is_never_replaced_and_needs_no_terminal() {
    let (desk, mock) = (Desk::new(), Mock::plain());
    desk.run("keygen").expect(2, &["BARDO_KEY_PASSWORD", "--no-password"]);
    desk.write("built.wasm", small_mod("lobby", "1.0.0", ""));
    let publish = format!("publish built.wasm {}", mock.arena);
    desk.run(&publish).expect(2, &["bardo keygen"]);
    desk.run(&format!("{publish} --key-file author.pub")).expect(2, &["this is the public key"]);

    desk.write("password", "open sesame\r\n");
    desk.run("keygen --key-password-file password").expect(0, &["minisign.pub"]);
    let key = desk.read("minisign/minisign.key");
    let mode = desk.path("minisign/minisign.key").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o077, 0);
    desk.run("keygen --no-password").expect(2, &["never replaced"]);
    assert_eq!(desk.read("minisign/minisign.key"), key);

    desk.run(&publish).expect(2, &["Wrong password", "BARDO_KEY_PASSWORD"]);
    let done = Run::of(desk.command(&publish).env("BARDO_KEY_PASSWORD", "open sesame"));
    let done = done.expect(0, &["--name=lobby"]);
    desk.run(done.stdout.rsplit_once("  bardo ").unwrap().1).expect(0, &["lobby.wasm"]);
}
