//! Decides what a browser's request may have, and answers it.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use protocol::timing::VIEWER_LIMIT;
use tungstenite::handshake::derive_accept_key;

/// A browser sends along the cookies of everything else on loopback.
const MOST_BYTES: usize = 64 << 10;

pub struct Access {
    pub token: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Wish {
    Page { host: String },
    Live { key: Vec<u8> },
}

impl Access {
    /// Reads a request. None unless it has the token and comes from our own page or from no page.
    pub fn admit(&self, mut stream: &TcpStream) -> Option<Wish> {
        stream.set_write_timeout(Some(VIEWER_LIMIT)).and(stream.set_nodelay(true)).ok()?;
        let (mut bytes, mut length) = (vec![0; MOST_BYTES], 0);
        let give_up = Instant::now() + VIEWER_LIMIT;
        loop {
            stream.set_read_timeout(Some(give_up.checked_duration_since(Instant::now())?)).ok()?;
            length += stream.read(&mut bytes[length..]).ok().filter(|count| *count > 0)?;
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            if request.parse(&bytes[..length]).ok()?.is_complete() {
                return stream.set_read_timeout(None).ok().and(self.judge(&request));
            }
        }
    }

    fn judge(&self, request: &httparse::Request) -> Option<Wish> {
        let header = |name: &str| {
            let found = request.headers.iter().find(|it| it.name.eq_ignore_ascii_case(name));
            found.map(|it| String::from_utf8_lossy(it.value))
        };
        // Another name would be a site's own, pointed at loopback. The port may be a tunnel's.
        let host = header("Host")?;
        let (name, port) = host.rsplit_once(':')?;
        let is_loopback = ["127.0.0.1", "localhost"].contains(&name) && port.parse::<u16>().is_ok();
        let is_own_page = header("Origin").map(|origin| origin == format!("http://{host}"));
        let (path, token) = request.path?.split_once("?token=")?;
        if request.method != Some("GET") || !is_loopback || !self.is_token(token) {
            return None;
        }
        match (path, is_own_page) {
            ("/", None | Some(true)) => Some(Wish::Page { host: host.into_owned() }),
            ("/live", Some(true)) => {
                Some(Wish::Live { key: header("Sec-WebSocket-Key")?.as_bytes().into() })
            }
            _ => None,
        }
    }

    /// It takes as long wherever the two differ.
    fn is_token(&self, given: &str) -> bool {
        let difference = given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.token.len() && difference == 0
    }
}

pub fn refuse(mut stream: &TcpStream) {
    let _ = stream
        .write_all(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
}

pub fn send_page(mut stream: &TcpStream, page: &str) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {}\r\n\
         Cache-Control: no-store\r\nContent-Security-Policy: frame-ancestors 'none'\r\n\
         Cross-Origin-Opener-Policy: same-origin\r\nCross-Origin-Resource-Policy: same-origin\r\n\
         X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
        page.len()
    );
    stream.write_all((head + page).as_bytes())
}

pub fn accept_socket(mut stream: &TcpStream, key: &[u8]) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Accept: {}\r\n\r\n",
        derive_accept_key(key)
    );
    stream.write_all(head.as_bytes())
}
