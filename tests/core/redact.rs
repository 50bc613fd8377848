//! Both sides of the credential gate. `@@` stands for a made-up value, so that no scanner takes one for real.

use pi_project_map::text::{REDACTED, blank_secrets, has_token, redact};
use proptest::{
    collection::vec,
    sample::select,
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};

const RANDOM: [&str; 4] = ["Xk29f", "jq0Zp", "L4mN7", "vB3cD"];
const HEX: [&str; 4] = ["9f86d081", "884c7d65", "9a2feaa0", "c55ad015"];

/// Shapes in which any value goes, be it plain letters.
const FIRM: &str = r#"password = "@@"
apiKey: "@@",
"client_secret": "@@"
"{\"password\": \"@@\"}"
DB_PASSWORD_PROD=@@
SECRET_KEY_BASE=@@
DB_PW=@@
PGPASSWORD=@@ psql
export GITHUB_TOKEN=@@
ENV DB_PASSWORD @@
  password: @@
password = @@
db.password.prod=@@
user: admin, pass: @@
let password: &str = "@@";
var password string = "@@"
char password[] = "@@";
#define WIFI_PASS "@@"
password: Some(String::from("@@")),
def connect(password: Literal["@@"]): ...
$config['password'] = '@@';
user.setPassword("@@")
if password != "@@":
password.equals("@@")
os.getenv("API_KEY", "@@")
process.env.PASSWORD ?? "@@"
${DB_PASSWORD:-@@}
login("admin", "@@")
<password>@@</password>
<add key="Password" value="@@"/>
<key>Password</key> <string>@@</string>
Server=db;Pwd=@@;Encrypt=true
deploy --password @@ --now
["--password", "@@"]
curl -u admin:@@ https://example.com
ConvertTo-SecureString @@ -AsPlainText
CREATE USER a IDENTIFIED BY '@@'
Log in with password `@@`.
postgres://app:@@@db.example.com/x
app:@@@tcp(db:3306)/shop"#;

/// Shapes in which a key goes, be it hexadecimal.
const HINTED: &str = r#"REDIS_AUTH=@@
Authorization: Token @@
headers = {"Authorization": "Bearer @@"}
https://example.com/api?key=@@&page=2
https://example.com/c?sv=2020&sig=@@
https://@@@example.com/1
const token = "@@"
deploy --token @@
The key is @@ for now"#;

const ORDINARY: &str = r#"password = request.form["password"]
token: string
  password: string
password: Uint8Array;
password: Optional[str] = None
<Item key="name" />
sortKey: "createdAt"
const token = await getToken()
PASSWORD_LABEL = "Enter your password"
secret = os.environ["APP_SECRET"]
token: ${TOKEN}
password: "${DB_PASSWORD}"
password: "{{ vault_password }}"
PASSWORD=$DB_PASSWORD
token = "("
token = "identifier"
let token = TokenKind::Ident;
cache_key = f"user:{id}"
author: "Ada Lovelace"
passed = "everything"
bypass = "always2day"
"password": "Password",
"password": "Mot de passe",
"password": "Contraseña",
"forgotPassword": "Forgot it?",
password: "auth.fields.label",
password: t("login.password"),
PASSWORD = "password"
SECRET_ENV = "APP_SECRET"
connect(user=user, password=hashed)
    password = entered
    password = password1
type={shown ? "password" : "visible"}
fields = ["username", "password", "address"]
log("password: " + password + " given")
getpass("Password: ")
credentials: "include",
:param password: the one to log in with
Pass `strict=False` to go on.
postgres://user:${PASSWORD}@localhost/db
https://example.com:8080/users/@ada
git@example.com:team/repo.git
docker run --user 1000:1000 image
mysql -u root -p shop
AbstractSingletonProxyFactoryBeanXMLHttpRequest2
src/main/java/org/example/i18n/Utf8ToUtf16Converter.java
_ZN4core3fmt9Formatter9write_str17h5c2f1e9ab03d47e6E
x86_64-unknown-linux-gnu TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/
npm_package_engines_version
"node_id": "MDEwOlJlcG9zaXRvcnkxMDM3",
Login("example.com", "ada-lovelace", protocol)
Fixed in 3f786850e387550fdab836ed7e6dc881de23001b.
id = "123e4567-e89b-12d3-a456-426614174000""#;

fn check_hidden(shapes: &str, value: &str) {
    let shown: Vec<_> =
        shapes.lines().map(|shape| redact(&shape.replacen("@@", value, 1)).into_owned()).collect();
    let wrong: Vec<_> = shapes
        .lines()
        .zip(&shown)
        .filter(|(shape, shown)| shape.replacen("@@", REDACTED, 1) != **shown)
        .collect();
    assert!(wrong.is_empty(), "{value}: {wrong:#?}");
}

#[test]
fn surroundings_give_a_value_away() {
    for value in ["swordfish", "hunter2", "a1?b9#Qz", &RANDOM.concat(), &HEX.concat()] {
        check_hidden(FIRM, value);
    }
    check_hidden(HINTED, &RANDOM.concat());
    check_hidden(HINTED, &HEX.concat());
    check_hidden("password = \"@@\"\npassphrase: '@@'\nwith password `@@`", "correct horse battery staple");
    check_hidden("mysql -uroot -p@@ shop", "swordfish");
    check_hidden("postgres://app:@@@db/x", "Ab3/x@y");
    check_hidden("password =\t'@@'\n- name: DB_PASSWORD value: @@", "swordfish");
}

#[test]
fn a_pin_that_unlocks_goes_and_a_chips_stays() {
    let shapes = "pin = \"@@\"\n\"pin\": \"@@\"\nSIM_PIN=@@\ndoorPinCode: '@@'\nsetPin(\"@@\")\npin: @@";
    check_hidden(shapes, "4829");
    check_hidden(shapes, "482913");
    let kept = "LED_PIN = 13\npin = \"13\"\nNO_PIN = 65535\nPIN_MASK = 4096\nspin = \"1000\"\nping: 1000\npin = 0x1000";
    assert_eq!(redact(kept), kept);
}

#[test]
fn a_random_run_needs_no_label() {
    for prefix in ["", "GOCSPX-", "lin_api_", "AGE-SECRET-KEY-"] {
        check_hidden("Uses @@ today", &(prefix.to_owned() + &RANDOM.concat()));
    }
    for prefix in ["dapi", "key-", "tok_"] {
        check_hidden("Uses @@ today", &(prefix.to_owned() + &HEX.concat()));
    }
    check_hidden("https://example.com/hooks/@@/send", &RANDOM.concat());
}

#[test]
fn ordinary_code_and_prose_survive() {
    let changed: Vec<_> = ORDINARY.lines().filter(|line| redact(line) != *line).collect();
    assert!(changed.is_empty(), "{changed:#?}");
    assert_eq!(redact(ORDINARY), ORDINARY);
}

#[test]
fn a_private_key_goes_and_code_about_one_stays() {
    let block = |kind: &str, body: &str| format!("-----BEGIN {kind}-----{body}-----END {kind}-----\nnext");
    let body = format!("\n{}\nabc=\n", RANDOM.concat().repeat(3));
    assert_eq!(redact(&block("PRIVATE KEY", &body)), block("PRIVATE KEY", "\n[redacted]\n\n"));
    for kept in [block("CERTIFICATE", &body), block("PRIVATE KEY", "\" + encode(bytes) + \"")] {
        assert_eq!(redact(&kept), kept);
    }
}

#[test]
fn only_an_issuers_prefix_makes_a_file_name_a_token() {
    assert!(has_token(&["ghp_", &"a1B2".repeat(9), ".txt"].concat()));
    assert!(!has_token(&format!("chunk-{}.js", RANDOM.concat())));
}

#[test]
fn any_text_keeps_its_lines_and_offsets() {
    let pieces = "password|Key|token|auth(|://|@|@tcp(|:|=| |\n|\"|'|\\|é|：|<|>|-|/|.|,|-----BEGIN PRIVATE KEY-----|\
        -----END|mysql -p|curl -u |sk-|eyJ|value|Xk29fjq0Zp|hunter2|Bearer ";
    let texts = vec(select(pieces.split('|').collect::<Vec<_>>()), 0..24);
    let config = Config { cases: 20_000, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&texts, |pieces| {
        let text = pieces.concat();
        assert_eq!(blank_secrets(&text).len(), text.len());
        assert_eq!(redact(&text).matches('\n').count(), text.matches('\n').count());
        Ok(())
    });
    outcome.unwrap();
}
