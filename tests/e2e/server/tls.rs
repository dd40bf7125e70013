//! `--tls-cert` and `--tls-key`, with openssl's certificates and with curl on the other end.

use std::{
    fs,
    io::{Read, Write},
    net::{Shutdown, TcpStream},
    path::Path,
    process::Command,
    sync::Arc,
};

use bardo_tests::{
    Run, bardo,
    certificates::{P256, certify, issue, openssl},
    network::{Server, eventually, folder},
};
use rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned,
    pki_types::{CertificateDer, pem::PemObject},
};
use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

use super::join;

const HERE: &str = "IP:127.0.0.1";
const TLS: &str = "--tls-cert server.crt --tls-key server.key";

fn certified() -> TempDir {
    let files = folder(&[]);
    certify(files.path(), "ca", P256, "");
    issue(files.path(), "server", P256, HERE, "ca");
    files
}

fn curl(folder: &Path, server: &Server, path: &str, args: &[&str]) -> Run {
    let mut curl = Command::new("curl");
    curl.args(["-sS", "--noproxy", "*", "--cacert", "ca.crt"]).args(args).current_dir(folder);
    Run::of(curl.arg(format!("https://{}{path}", server.address)))
}

fn link(folder: &Path, server: &Server) -> WebSocket<StreamOwned<ClientConnection, TcpStream>> {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(folder.join("ca.crt")).unwrap()).unwrap();
    #[allow(deprecated, reason = "the workspace has one provider, which this picks")]
    let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    let tls = ClientConnection::new(Arc::new(config), "127.0.0.1".try_into().unwrap()).unwrap();
    let url = format!("wss://{}/v1/worlds/main/ws", server.address);
    tungstenite::client(url, StreamOwned::new(tls, server.connect())).unwrap().0
}

#[test]
fn http_and_websocket_go_over_tls_and_plain_http_is_told_so() {
    let files = certified();
    let server = Server::start(files.path(), TLS);
    for (player, version) in [("ada", ["--tls-max", "1.2"]), ("bo", ["--tlsv1.3", "--http1.0"])] {
        let args = [version[0], version[1], "-d", &join(player).to_string()];
        curl(files.path(), &server, "/v1/worlds/main/commands", &args).expect(0, &["spawned"]);
    }
    server.post("main", "", &[join("eve")]).expect(400, "use https:// or wss://");

    // A client that closes its sending half, with no last alert, still gets every reply.
    let mut socket = link(files.path(), &server);
    socket.send(Message::text(r#"{"op": "players"}"#)).unwrap();
    socket.get_ref().sock.shutdown(Shutdown::Write).unwrap();
    let reply = socket.read().unwrap().into_text().unwrap();
    assert!(reply.contains("ada") && reply.contains("bo") && !reply.contains("eve"), "{reply}");
    assert!(matches!(socket.read(), Ok(Message::Close(Some(it))) if u16::from(it.code) == 1000));
}

#[test]
fn keys_of_each_usual_kind_and_spelling_serve() {
    let files = certified();
    let at = files.path();
    for kind in ["rsa:2048", "ed25519", "ec -pkeyopt ec_paramgen_curve:P-384"] {
        issue(at, "server", kind, HERE, "ca");
        if kind != "ed25519" {
            openssl(at, "pkey -in server.key -traditional -out old.key");
            fs::rename(at.join("old.key"), at.join("server.key")).unwrap();
        }
        let parts =
            ["server.key", "server.crt", "ca.crt"].map(|it| fs::read_to_string(at.join(it)));
        let all = parts.map(Result::unwrap).join("\n").replace('\n', "\r\n");
        fs::write(at.join("all.pem"), format!("\u{feff}{all}")).unwrap();
        let server = Server::start(at, "--tls-cert all.pem --tls-key all.pem");
        curl(at, &server, "/healthz", &[]).expect(0, &["ok"]);
    }
}

#[test]
fn a_wrong_file_is_named_with_its_mend_and_no_key_is_shown() {
    let files = certified();
    let at = files.path();
    openssl(at, "pkey -in server.key -aes128 -passout pass:words -out locked.key");
    openssl(at, "pkey -in server.key -traditional -aes128 -passout pass:words -out old.key");
    openssl(at, "x509 -in server.crt -outform der -out server.der");
    certify(at, "weak", "rsa:1024", "");
    let key = fs::read_to_string(at.join("server.key")).unwrap();
    fs::write(at.join("cut.key"), &key[..100]).unwrap();
    fs::write(at.join("joined.key"), key.replace('\n', " ")).unwrap();
    for (chain, key_file, words) in [
        ("server.crt", "ca.key", "ca.key is not that of the first certificate in server.crt"),
        ("server.crt", "locked.key", "locked.key is encrypted; remove its passphrase"),
        ("server.crt", "old.key", "old.key is encrypted"),
        ("server.crt", "cut.key", "cut.key has no whole private key"),
        ("server.crt", "joined.key", "joined.key has no whole private key"),
        ("server.key", "server.crt", "server.key has no certificate"),
        ("server.der", "server.key", "is not PEM"),
        ("weak.crt", "weak.key", "2,048"),
        ("server.crt", "absent.key", "cannot read absent.key"),
    ] {
        let args = format!("--listen 0 --tls-cert {chain} --tls-key {key_file}");
        let run = Run::of(&mut Server::command(at, &args)).expect(2, &[words]);
        assert!(!run.stderr.contains(&key[30..60]));
    }
    Run::of(&mut Server::command(at, "--listen 0 --tls-cert server.crt")).expect(2, &["--tls-key"]);
}

#[test]
fn a_renewed_certificate_is_taken_up_once_its_key_has_come() {
    let files = certified();
    let at = files.path();
    let server = Server::start(at, TLS);
    let mut open = link(at, &server);
    certify(at, "next-ca", P256, "");
    issue(at, "next", P256, HERE, "next-ca");

    fs::rename(at.join("next.crt"), at.join("server.crt")).unwrap();
    eventually("the complaint", || server.log().contains("kept the old certificate"));
    curl(at, &server, "/healthz", &[]).expect(0, &["ok"]);
    fs::rename(at.join("next.key"), at.join("server.key")).unwrap();
    eventually("the renewal", || server.log().contains("took up the new certificate"));
    curl(at, &server, "/healthz", &[]).expect(60, &[]);
    curl(at, &server, "/healthz", &["--cacert", "next-ca.crt"]).expect(0, &["ok"]);

    open.send(Message::text(join("ada").to_string())).unwrap();
    assert!(open.read().unwrap().into_text().unwrap().contains("ada"));
}

#[test]
fn handshakes_that_stall_hold_up_nobody_and_are_ended() {
    let files = certified();
    let server = Server::start(files.path(), TLS);
    let mut stalled = [&b""[..], b"\x16", b"\x16\x03\x01\x40\x00\x01"].map(|start| {
        let mut socket = server.connect();
        socket.write_all(start).unwrap();
        socket
    });
    curl(files.path(), &server, "/healthz", &[]).expect(0, &["ok"]);
    stalled.iter_mut().for_each(|socket| assert_eq!(socket.read(&mut [0]).unwrap(), 0));
    eventually("the count", || {
        let metrics = curl(files.path(), &server, "/metrics", &[]);
        metrics.stdout.contains("bardo_failed_handshakes_total 3")
    });
}

#[test]
fn a_full_server_still_tells_its_health() {
    let files = certified();
    let server = Server::start(files.path(), &format!("{TLS} --max-connections 1"));
    let _only_seat = link(files.path(), &server);
    let says = |path, words| curl(files.path(), &server, path, &[]).stdout.contains(words);
    eventually("health", || says("/healthz", r#""status":"ok""#));
    eventually("a refusal", || says("/v1/worlds", "--max-connections"));
}

#[test]
fn admin_speaks_https_and_says_why_it_does_not_trust_a_server() {
    let files = certified();
    let at = files.path();
    certify(at, "own", P256, &format!("-addext subjectAltName={HERE}"));
    let server = Server::start(at, TLS);
    let (plain, own) =
        (Server::start(at, ""), Server::start(at, "--tls-cert own.crt --tls-key own.key"));
    let body = join("ada").to_string();
    curl(at, &server, "/v1/worlds/main/commands", &["-d", &body]).expect(0, &["spawned"]);
    let admin = |args: &str| {
        let mut admin = bardo();
        admin.args(["admin", "players", "--server"]).args(args.split(' ')).current_dir(at);
        admin
    };
    let (address, by_name) = (&server.address, server.address.replace("127.0.0.1", "localhost"));
    Run::of(admin(&format!("https://{address}")).env("SSL_CERT_FILE", "ca.crt"))
        .expect(0, &["ada"]);
    for (args, code, words) in [
        (format!("HTTPS://{address}/ --ca-file ca.crt"), 0, "ada"),
        (format!("{address} --ca-file ca.crt"), 0, "ada"),
        (format!("https://{address}"), 2, "with `--ca-file`"),
        (format!("https://{by_name} --ca-file ca.crt"), 2, "names and dates"),
        (format!("https://{address} --ca-file ca.key"), 2, "ca.key has no certificate"),
        (format!("http://{address} --ca-file ca.crt"), 2, "for https://"),
        (address.clone(), 2, "use https://"),
        (format!("https://{}", plain.address), 2, "use http://"),
        (format!("https://{} --ca-file own.crt", own.address), 2, "CA:FALSE"),
    ] {
        Run::of(&mut admin(&args)).expect(code, &[words]);
    }
}
