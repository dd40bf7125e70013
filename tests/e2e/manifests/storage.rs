//! `storage_version`: a migration runs once, and whole or not at all.

use bardo_tests::Served;
use serde_json::json;

use super::{Folder, script};

const FIRST: &str = "function start() bardo.storage.set('a', 1) bardo.storage.set('b', 2) end";
const SECOND: &str = "function start(settings)
    if bardo.storage.version() < 2 then
      for _, key in ipairs(bardo.storage.keys()) do
        bardo.storage.set(key, bardo.storage.get(key) * 10)
        assert(not settings.breaks, 'half way')
      end
    end
  end
  function game_event(name)
    print(bardo.storage.version(), bardo.storage.get('a'), bardo.storage.get('b'))
    assert(name ~= 'fault')
  end";

fn second(breaks: bool) -> String {
    script(
        &format!("name = \"m\"\nstorage_version = 2\nsettings = {{ breaks = {breaks} }}"),
        SECOND,
    )
}

fn serve(folder: &Folder, file: &str) -> Served {
    let [file, database] = [file, "world.db"].map(|name| folder.path(name).display().to_string());
    let mut served = Served::start(&[&file, "--clock", "manual", "--db", &database]);
    served.send(json!({"op": "hello"})).ok();
    served
}

fn stored(served: &mut Served, event: &str) -> String {
    served.send(json!({"op": "event", "name": event})).ok().log()[0].to_owned()
}

#[test]
fn a_migration_outlasts_faults_reloads_and_kills_and_an_old_release_is_refused() {
    let folder =
        Folder::with(&[("m.lua", FIRST), ("old/m.lua", FIRST), ("broken.lua", &second(true))]);
    let reload = json!({"op": "reload", "mod": "m"});
    drop(serve(&folder, "m.lua"));
    folder.run("serve --stdio broken.lua --db world.db").expect(2, &["half way"]);

    let mut served = serve(&folder, "m.lua");
    std::fs::write(folder.path("m.lua"), second(true)).unwrap();
    assert_eq!(served.send(reload.clone()).reply["error"], "load-failed");
    std::fs::write(folder.path("m.lua"), second(false)).unwrap();
    served.send(reload.clone()).ok();
    assert_eq!(stored(&mut served, "fault"), "2\t10\t20");
    served.send(reload).ok();
    assert_eq!(stored(&mut served, "look"), "2\t10\t20");
    drop(served);
    assert_eq!(stored(&mut serve(&folder, "m.lua"), "look"), "2\t10\t20");

    let mend = "load a release with `storage_version = 2`";
    folder.run("serve --stdio old/m.lua --db world.db").expect(2, &[mend]);
}

#[test]
fn a_new_world_has_nothing_to_migrate() {
    let source = "function start() assert(bardo.storage.version() == 5) end";
    let folder = Folder::with(&[("m.lua", &script("storage_version = 5", source))]);
    folder.run("check m.lua").expect(0, &["would load it"]);
}
