//! Serves the page of the browsers' checks on loopback, and keeps what the page says of itself.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

const MOST_REQUEST_BYTES: u64 = 64 << 10;

/// The server runs until the process ends.
pub struct Page {
    address: SocketAddr,
    word: String,
    state: Arc<Mutex<Value>>,
}

impl Page {
    /// `word` is the page's title and its path.
    pub fn serve(word: &str) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let page =
            Self { address: listener.local_addr()?, word: word.to_owned(), state: Arc::default() };
        let shared = (page.word.clone(), Arc::clone(&page.state));
        std::thread::Builder::new().name("page".into()).spawn(move || {
            // A browser opens connections on which it then sends nothing.
            for stream in listener.incoming().flatten() {
                let (word, state) = shared.clone();
                let _ = std::thread::Builder::new().spawn(move || answer(&stream, &word, &state));
            }
        })?;
        Ok(page)
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn url(&self) -> String {
        format!("http://{}/{}", self.address, self.word)
    }

    /// The page's latest state, which is null until it has loaded.
    pub fn state(&self) -> Value {
        self.state.lock().clone()
    }
}

fn answer(mut stream: &TcpStream, word: &str, state: &Mutex<Value>) -> io::Result<()> {
    let mut request = BufReader::new(stream.take(MOST_REQUEST_BYTES));
    let head = Vec::from_iter(
        (&mut request).lines().map_while(Result::ok).take_while(|it| !it.is_empty()),
    );
    let asks =
        |method| head.first().is_some_and(|it| it.starts_with(&format!("{method} /{word} ")));
    let (status, body) = if asks("GET") {
        ("200 OK", include_str!("page.html").replace("WORD", word))
    } else if asks("POST") {
        let sent = serde_json::Deserializer::from_reader(request).into_iter::<Value>().next();
        let (sent, mut state) = (sent.transpose()?.unwrap_or_default(), state.lock());
        // Requests can overtake each other.
        if sent["number"].as_u64() > state["number"].as_u64() {
            *state = sent;
        }
        ("200 OK", String::new())
    } else {
        ("404 Not Found", String::new())
    };
    let kind = "Content-Type: text/html; charset=utf-8\r\nConnection: close";
    write!(stream, "HTTP/1.1 {status}\r\n{kind}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}
