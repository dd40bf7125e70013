//! Saving files under a running `bardo dev`.

use std::{fs, path::Path, process::Command, thread, time::Duration};

use serde_json::Value;

use crate::network::{Server, eventually};

/// `program` is a `bardo`. `args` are split at spaces, and paths in them are from `folder`.
pub fn start(mut program: Command, folder: &Path, args: &str) -> Server {
    program.args(["dev", "--json", "--listen", "0"]).args(args.split_whitespace());
    Server::spawn(program.current_dir(folder))
}

/// The version that runs and the error that is shown, or None during a build.
fn outcome(server: &Server) -> Option<[Value; 2]> {
    let mut dev = server.http("GET /console/status", &[], "").lines().remove(0)["dev"].take();
    (dev["is_building"] == false).then(|| [dev["version"].take(), dev["error"].take()])
}

/// Waits for as long as a build takes: the compiler has a limit of its own.
pub fn settle(server: &Server) -> [Value; 2] {
    loop {
        match outcome(server) {
            Some(outcome) => return outcome,
            None => thread::sleep(Duration::from_millis(20)),
        }
    }
}

/// Saves a file and waits until the status shows it. Returns the error that is shown, or null.
pub fn save(server: &Server, file: &Path, text: &str) -> Value {
    let before = settle(server);
    // Renamed into place, as editors do.
    let saving = file.with_file_name(".saving");
    fs::write(&saving, text).unwrap();
    fs::rename(saving, file).unwrap();
    eventually("the save to be taken up", || settle(server) != before);
    let [_, error] = settle(server);
    error
}
