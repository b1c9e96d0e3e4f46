//! `photofinish serve`: the playground's files and nothing else, to this machine alone.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::ExitCode;
use std::time::Duration;
use std::{fs, thread};

use super::site::{self, Files, Origin};
use crate::terminal;

/// Where `photofinish link` points unless told otherwise.
const USUAL_PORT: u16 = 8080;
/// Every local server's cookies are sent to this one too.
const LONGEST_REQUEST: usize = 64 * 1024;
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The port, or 0 for any [default: 8080, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    origin: Origin,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let files = site::list(&arguments.origin.find()?)?;
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let port = arguments.port.unwrap_or(USUAL_PORT);
    let refusal = |error| format!("Port {port} cannot be used: {error}.");
    let listener = match arguments.port {
        Some(port) => bind(port),
        None => bind(port).or_else(|_| bind(0)),
    };
    let listener = listener.map_err(refusal)?;
    let address = listener.local_addr().map_err(refusal)?;
    terminal::write(&format!(
        "Photofinish is at http://{address}/ (Ctrl-C stops it)\n"
    ));
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            // A browser that goes away concerns nobody else.
            scope.spawn(|| answer(stream, &files).ok());
        }
    });
    Ok(ExitCode::SUCCESS)
}

fn answer(mut stream: TcpStream, files: &Files) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let request = read_request(&mut stream)?;
    let refusal = |status: &'static str| (status, content_type(".txt"), status.into());
    let (status, kind, body): (_, _, Vec<u8>) = match &request {
        None => refusal("400 Bad Request"),
        Some((method, name)) if method == "GET" || method == "HEAD" => {
            match files.get(name).and_then(|path| fs::read(path).ok()) {
                Some(body) => ("200 OK", content_type(name), body),
                None => refusal("404 Not Found"),
            }
        }
        Some(_) => refusal("501 Not Implemented"),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
         Cache-Control: no-cache\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes())?;
    match request {
        Some((method, _)) if method == "HEAD" => Ok(()),
        _ => stream.write_all(&body),
    }
}

/// The method and the name of the file that is wanted, unless the request is malformed.
fn read_request(stream: &mut TcpStream) -> io::Result<Option<(String, String)>> {
    let mut bytes = vec![0; LONGEST_REQUEST];
    let mut length = 0;
    loop {
        let more = stream.read(&mut bytes[length..])?;
        length += more;
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes[..length]) {
            Ok(status) if status.is_complete() => {
                let method = request.method.map(String::from);
                return Ok(method.zip(request.path.map(file_name)));
            }
            Ok(_) if more > 0 => {}
            _ => return Ok(None),
        }
    }
}

fn file_name(target: &str) -> String {
    let path = target.split_once('?').map_or(target, |(path, _)| path);
    match path.trim_start_matches('/') {
        "" => "index.html".into(),
        name => name.into(),
    }
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    }
}
