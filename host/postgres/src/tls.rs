//! libpq's `sslmode`, `sslrootcert`, `sslcert` and `sslkey`, on rustls.

use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail, ensure};
use rustls::{
    ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

const SYSTEM: &str = "system";

static SYSTEM_ROOTS: LazyLock<Vec<CertificateDer>> =
    LazyLock::new(|| rustls_native_certs::load_native_certs().certs);

#[derive(Clone)]
pub(crate) struct Tls {
    pub mode: SslMode,
    /// A file, or [`SYSTEM`]. With none, the link is private but the server is not verified.
    roots: Option<String>,
    checks_name: bool,
    /// The files of this client's certificate and key.
    identity: Option<(String, String)>,
}

impl Tls {
    pub fn new(mut take: impl FnMut(&str) -> Option<String>) -> Result<Self> {
        let (mut roots, is_system) = (take("sslrootcert"), |roots: &str| roots == SYSTEM);
        // Other drivers have these in the place of `sslmode`.
        let (switch, accept) = (take("ssl"), take("sslaccept"));
        let implied = match (switch.as_deref(), accept.as_deref()) {
            (_, Some("strict")) => "verify-full",
            _ if roots.as_deref().is_some_and(is_system) => "verify-full",
            (Some("false" | "0"), _) => "disable",
            (Some(_), _) => "require",
            (None, _) => "prefer",
        };
        let name = take("sslmode").unwrap_or(implied.into()).to_ascii_lowercase();
        let mode = match name.as_str() {
            "disable" => SslMode::Disable,
            "allow" | "prefer" => SslMode::Prefer,
            "require" | "no-verify" | "verify-ca" | "verify-full" => SslMode::Require,
            _ => bail!("`sslmode` must be disable, prefer, require, verify-ca or verify-full"),
        };
        let checks_name = name == "verify-full";
        if checks_name {
            roots.get_or_insert(SYSTEM.into());
        }
        // Anybody can get a certificate from a public authority, for a name of their own.
        ensure!(
            checks_name || !roots.as_deref().map_or(name == "verify-ca", is_system),
            "`sslmode={name}` cannot go by the system's authorities; use `sslmode=verify-full`, or \
             name your authority's certificate with `sslrootcert=FILE`"
        );
        let identity = match (take("sslcert"), take("sslkey")) {
            (Some(certificate), Some(key)) => Some((certificate, key)),
            (None, None) => None,
            _ => bail!("`sslcert` and `sslkey` go together; an authority goes in `sslrootcert`"),
        };
        let is_on = mode != SslMode::Disable;
        let (roots, identity) = (roots.filter(|_| is_on), identity.filter(|_| is_on));
        Ok(Self { mode, roots, checks_name, identity })
    }

    /// Reads the files afresh, so that they can be renewed.
    pub fn connector(&self) -> Result<MakeRustlsConnect> {
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but cross-builds")]
        let provider = Arc::new(crypto::ring::default_provider());
        let trusted = match self.roots.as_deref() {
            Some(SYSTEM) => Some(SYSTEM_ROOTS.clone()),
            Some(file) => Some(certificates(file, "sslrootcert")?),
            None => None,
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().flatten().cloned());
        let (checks_name, algorithms) =
            (self.checks_name, provider.signature_verification_algorithms);
        let verifier = Arc::new(Verifier { trusted, roots, checks_name, algorithms });
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(verifier);
        let mut config = match &self.identity {
            None => builder.with_no_client_auth(),
            Some((certificate, key)) => {
                let unusable = || format!("{key}, the `sslkey`, must be the certificate's key");
                // Not the error itself, which may quote a line of the key.
                let key = PrivateKeyDer::from_pem_file(key).ok();
                let key = key.with_context(|| format!("{}, in PEM and unencrypted", unusable()))?;
                let chain = certificates(certificate, "sslcert")?;
                builder.with_client_auth_cert(chain, key).with_context(unusable)?
            }
        };
        config.alpn_protocols = vec![b"postgresql".into()];
        Ok(MakeRustlsConnect::new(config))
    }
}

fn certificates(file: &str, parameter: &str) -> Result<Vec<CertificateDer<'static>>> {
    let text = bardo::internal::read_text(file)
        .with_context(|| format!("cannot read {file}, the `{parameter}`, as PEM"))?;
    let all = CertificateDer::pem_slice_iter(text.trim_start_matches('\u{feff}').as_bytes());
    let all = all.collect::<Result<Vec<_>, _>>().unwrap_or_default();
    ensure!(!all.is_empty(), "{file}, the `{parameter}`, must hold certificates in PEM");
    Ok(all)
}

#[derive(Debug)]
struct Verifier {
    trusted: Option<Vec<CertificateDer<'static>>>,
    roots: RootCertStore,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(trusted) = &self.trusted else { return Ok(ServerCertVerified::assertion()) };
        let (parsed, algorithms) = (ParsedCertificate::try_from(own)?, self.algorithms.all);
        // A self-signed certificate is its own authority, which webpki does not allow for.
        if trusted.iter().all(|root| root.as_ref() != own.as_ref()) {
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &self.roots,
                chain,
                now,
                algorithms,
            )?;
        }
        if self.checks_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
