//! TLS from one node to another. A certificate seldom names a node's own address, so nodes do not
//! use it: they prove themselves with a key that each derives from the cluster's secret.

use std::{io, sync::Arc};

use ring::hmac;
use rustls::{
    ClientConfig, DigitallySignedStruct, Error, PeerIncompatible, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{ring::sign::any_eddsa_type, verify_tls13_signature_with_raw_key},
    pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime},
    sign::CertifiedKey,
    version::TLS13,
};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use crate::{pem::cryptography, wire::Stream};

/// A client that asks for this name, which no real host can have, is shown the nodes' key.
pub const NODE_NAME: &str = "node-1.bardo.invalid";
/// RFC 8410, 7: what comes before the 32 bytes of an Ed25519 key in PKCS#8.
const ED25519_HEAD: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";

/// Its one "certificate" is the bare public key.
pub fn node_identity(secret: &[u8]) -> Result<CertifiedKey, Error> {
    let seed = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret), NODE_NAME.as_bytes());
    let key = any_eddsa_type(&[ED25519_HEAD, seed.as_ref()].concat().into())?;
    let public = key.public_key().ok_or(Error::NoCertificatesPresented)?.to_vec();
    Ok(CertifiedKey::new(vec![public.into()], key))
}

#[derive(Clone)]
pub struct NodeConnector(Result<Arc<ClientConfig>, Error>);

impl NodeConnector {
    pub fn new(secret: &[u8]) -> Self {
        Self(node_identity(secret).and_then(|identity| {
            let verifier = HoldsKey(identity.end_entity_cert()?.to_vec().into());
            let config = ClientConfig::builder_with_provider(cryptography().into())
                .with_protocol_versions(&[&TLS13])?
                .dangerous()
                .with_custom_certificate_verifier(Arc::new(verifier));
            Ok(config.with_no_client_auth().into())
        }))
    }

    pub async fn connect(&self, is_https: bool, socket: TcpStream) -> io::Result<Stream> {
        if !is_https {
            return Ok(Box::new(socket));
        }
        let connector = TlsConnector::from(self.0.clone().map_err(io::Error::other)?);
        let name = ServerName::try_from(NODE_NAME).map_err(io::Error::other)?;
        Ok(Box::new(connector.connect(name, socket).await?))
    }
}

/// Accepts only a peer that signs the handshake with this key, whatever it presents.
#[derive(Debug)]
struct HoldsKey(SubjectPublicKeyInfoDer<'static>);

impl ServerCertVerifier for HoldsKey {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(PeerIncompatible::Tls12NotOffered.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        _: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = cryptography().signature_verification_algorithms;
        verify_tls13_signature_with_raw_key(message, &self.0, signature, &algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }
}
