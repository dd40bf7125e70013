//! Certificates as an operator makes them, with `openssl`.

use std::{path::Path, process::Command};

use crate::Run;

pub const P256: &str = "ec -pkeyopt ec_paramgen_curve:P-256";

/// `args` are split at spaces.
pub fn openssl(folder: &Path, args: &str) {
    Run::of(Command::new("openssl").args(args.split(' ')).current_dir(folder)).expect(0, &[]);
}

/// Writes `NAME.crt` and `NAME.key`: an authority, unless `more` says otherwise.
pub fn certify(folder: &Path, name: &str, kind_of_key: &str, more: &str) {
    let files = format!("-keyout {name}.key -out {name}.crt -subj /CN={name}");
    openssl(folder, format!("req -x509 -nodes -newkey {kind_of_key} {files} {more}").trim());
}

/// A server's certificate for `host`, such as `DNS:localhost`, signed by `AUTHORITY.key`.
pub fn issue(folder: &Path, name: &str, kind_of_key: &str, host: &str, authority: &str) {
    let extensions = format!("-addext subjectAltName={host} -addext basicConstraints=CA:FALSE");
    let more = format!("-CA {authority}.crt -CAkey {authority}.key {extensions}");
    certify(folder, name, kind_of_key, &more);
}
