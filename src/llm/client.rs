//! The HTTP client: whom it trusts, and which proxy it takes.

use std::{net::IpAddr, path::Path, time::Duration};

use reqwest::{Certificate, Client, ClientBuilder, Url, redirect};
use rustls::{
    RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// A client for `url` that trusts the system's authorities, and those in the PEM file `extra_authorities`.
pub(super) fn build(url: &Url, extra_authorities: Option<&Path>) -> reqwest::Result<Client> {
    // This fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds on every target")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let extra = extra_authorities.map(read_authorities).unwrap_or_default();
    match builder(url).build() {
        Ok(client) if extra.is_empty() => Ok(client),
        Ok(_) => builder(url).tls_certs_merge(extra).build(),
        // A slim container has no authorities of its own. Mozilla's stand in, as they do in Node.
        Err(_) => {
            let bundled = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().filter_map(authority);
            builder(url).tls_certs_only(bundled.chain(extra)).build()
        }
    }
}

fn builder(url: &Url) -> ClientBuilder {
    let builder = Client::builder()
        .user_agent(concat!("pi-project-map/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        // A redirect would take the source, and Anthropic's key header, to a host that the user did not choose.
        .redirect(redirect::Policy::none());
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    if is_loopback { builder.no_proxy() } else { builder }
}

/// As in Node, a file that cannot be read adds none.
fn read_authorities(file: &Path) -> Vec<Certificate> {
    let certificates = CertificateDer::pem_file_iter(file).into_iter().flatten().map_while(Result::ok);
    certificates.filter_map(|certificate| authority(&certificate)).collect()
}

/// One certificate that rustls cannot parse would fail the whole client.
fn authority(certificate: &CertificateDer) -> Option<Certificate> {
    RootCertStore::empty().add(certificate.clone()).ok()?;
    Certificate::from_der(certificate).ok()
}
