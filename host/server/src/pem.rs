//! Certificates and keys from PEM files. No error quotes a file, since it may hold a key.

use anyhow::{Context, Result, anyhow, ensure};
use rustls::{
    Error, InconsistentKeys,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    sign::CertifiedKey,
};

use crate::renewed::Content;

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but cross-builds with ease")]
pub fn cryptography() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn pem_text(file: &Content) -> Result<&str> {
    let mend = "convert DER or PKCS#12 with openssl";
    file.text().map_err(|error| anyhow!("{error}, so it is not PEM; {mend}"))
}

pub fn certificates(file: &Content) -> Result<Vec<CertificateDer<'static>>> {
    let all = CertificateDer::pem_slice_iter(pem_text(file)?.as_bytes()).collect::<Result<_, _>>();
    let all: Vec<_> = all.ok().with_context(|| format!("{file} is damaged or cut short"))?;
    let mend = "look for `-----BEGIN CERTIFICATE-----`, and see that this is not the key";
    ensure!(!all.is_empty(), "{file} has no certificate; {mend}");
    Ok(all)
}

fn private_key(file: &Content) -> Result<PrivateKeyDer<'static>> {
    let text = pem_text(file)?;
    ensure!(
        !text.contains("BEGIN ENCRYPTED") && !text.contains("4,ENCRYPTED"),
        "the key in {file} is encrypted; remove its passphrase with `openssl pkey -in {file} -out \
         plain.key`"
    );
    let key = PrivateKeyDer::from_pem_slice(text.as_bytes()).ok();
    key.with_context(|| format!("{file} has no whole private key; look for `PRIVATE KEY-----`"))
}

pub fn identity([chain, key]: &[Content; 2]) -> Result<CertifiedKey> {
    let (certificates, private_key) = (certificates(chain)?, private_key(key)?);
    let identity = CertifiedKey::from_der(certificates, private_key, &cryptography());
    identity.map_err(|error| match error {
        Error::InconsistentKeys(InconsistentKeys::KeyMismatch) => anyhow!(
            "the key in {key} is not that of the first certificate in {chain}; use the key that \
             it was made for, and put the server's own certificate before its chain"
        ),
        Error::InvalidCertificate(why) => {
            anyhow!("the first certificate in {chain} cannot be used ({why}); it must be X.509 v3")
        }
        _ => anyhow!(
            "the key in {key} cannot be used; make one of ECDSA P-256 or P-384, Ed25519, or RSA \
             with 2,048 to 4,096 bits"
        ),
    })
}
