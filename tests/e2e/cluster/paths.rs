//! The paths that a config from the network may name.

use std::{fs, os::unix::fs::symlink};

use bardo_tests::network::{Server, folder};

use super::{edition, get, put, running_edition};

#[test]
fn a_config_from_the_network_names_only_what_is_in_the_folder_of_mods() {
    let manifest = "name = 'mode'\napi = '1.0'\nlanguage = 'lua'";
    let files = folder(&[
        ("mods/..data/mode.lua", &edition("inside")),
        ("mods/nested/main.lua", &edition("inside")),
        ("mods/built/gamemode.toml", "name = 'mode'\napi = '1.0'\nlanguage = 'rust'"),
        ("private/mode.lua", &edition("outside")),
        ("private/gamemode.toml", manifest),
        ("private/gamemode.wasm", "outside"),
    ]);
    let at = |path: &str| files.path().join(path);
    for (target, link) in [
        ("..data/mode.lua", "mods/mounted.lua"),
        ("../private/mode.lua", "mods/link.lua"),
        ("../private", "mods/door"),
        ("../mods/mounted.lua", "private/back.lua"),
        ("../../private/gamemode.toml", "mods/nested/gamemode.toml"),
        ("../../private", "mods/built/build"),
    ] {
        symlink(target, at(link)).unwrap();
    }
    let server = Server::start(files.path(), "--data data --mods-dir mods");
    let config = |path: &str| format!("[[mods]]\nname = 'mode'\npath = {path:?}\n");
    let absolute =
        [at("private/mode.lua"), at("mods/mounted.lua")].map(|it| it.display().to_string());
    let (upward, outward) = ("no `..` and no root", "a link leads out");
    for (path, why) in [
        (absolute[0].as_str(), upward),
        (&absolute[1], upward),
        ("../private/mode.lua", upward),
        ("nested/../../private/mode.lua", upward),
        ("link.lua", outward),
        ("door/mode.lua", outward),
        ("door/absent.lua", outward),
        ("door/back.lua", outward),
        ("nested", outward),
        ("built", outward),
    ] {
        for more in ["", "on_demand = true"] {
            put(&server, "arena", &(config(path) + more)).expect(400, why);
        }
    }
    assert_eq!(get(&server, "/v1/worlds", &[])["worlds"].as_array().unwrap().len(), 1);
    assert!(fs::exists(at("data/main.db")).unwrap() && !fs::exists(at("data/catalog")).unwrap());

    put(&server, "arena", &config("./mounted.lua")).expect(201, "created");
    assert_eq!(running_edition(&server, "arena"), "inside");
    let without_folder = Server::start(files.path(), "");
    put(&without_folder, "arena", &config("mods/mounted.lua")).expect(400, "--mods-dir DIR");
}
