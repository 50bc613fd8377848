//! What the gate knows, as data: the cues that it watches for, and the words that sway it.

use Cue::{Armour, Command, Issuer, Name, Pin, Socket, Url};
use Strength::{Key, Password, Token};

/// What a piece of text announces.
#[derive(Clone, Copy)]
pub(super) enum Cue {
    /// A word of a name, in any case, whose value may be a credential.
    Name(Strength),
    /// The word "pin", in any case, which is a short number that unlocks something, or else a chip's leg.
    Pin,
    /// The prefix of a token that has at least so many more characters. Only tokens that are too short or too
    /// regular for their look to give them away need one, and those that can be a file's name.
    Issuer(usize),
    /// A command that takes a password after this flag.
    Command(&'static str),
    /// An address, which may have user info.
    Url,
    /// What follows `user:password` in Go's MySQL addresses.
    Socket,
    /// A PEM block.
    Armour,
}

/// How little a value needs to count as a credential.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// It must look generated: most keys are keys of maps.
    Key,
    /// It must not be plain words: many tokens are a lexer's.
    Token,
    /// Any literal will do, short of a label or a placeholder.
    Password,
}

/// Cues with the same first three characters stand together, the longer first.
#[rustfmt::skip]
const CUES: &[(&str, Cue)] = &[
    ("password", Name(Password)), ("passwd", Name(Password)), ("passphrase", Name(Password)),
    ("passcode", Name(Password)), ("passkey", Name(Token)), ("pass", Name(Password)), ("pwd", Name(Password)),
    ("_pw", Name(Password)), ("pswd", Name(Password)),
    ("psk", Name(Password)), ("secret", Name(Password)), ("mnemonic", Name(Token)),
    ("token", Name(Token)), ("authorization", Name(Token)), ("authenticate", Name(Key)), ("auth", Name(Token)),
    ("credential", Name(Token)), ("creds", Name(Token)), ("salt", Name(Token)), ("pepper", Name(Token)),
    ("bearer", Name(Token)), ("jwt", Name(Token)), ("hmac", Name(Key)), ("login", Name(Key)),
    ("key", Name(Key)), ("signature", Name(Key)), ("sig", Name(Key)), ("cookie", Name(Key)),
    ("session", Name(Key)), ("basic", Name(Key)), ("pin", Pin),

    ("AKIA", Issuer(16)), ("ASIA", Issuer(16)), ("AIza", Issuer(30)), ("ya29.", Issuer(30)), ("SG.", Issuer(30)),
    ("ghp_", Issuer(20)), ("gho_", Issuer(20)), ("ghu_", Issuer(20)), ("ghs_", Issuer(20)), ("ghr_", Issuer(20)),
    ("github_pat_", Issuer(20)), ("glpat-", Issuer(20)), ("npm_", Issuer(20)), ("hf_", Issuer(20)),
    ("pypi-", Issuer(20)), ("dop_v1_", Issuer(20)), ("shpat_", Issuer(20)), ("sk-", Issuer(16)),
    ("sk_live_", Issuer(16)), ("sk_test_", Issuer(16)), ("rk_live_", Issuer(16)), ("rk_test_", Issuer(16)),
    ("whsec_", Issuer(16)), ("gsk_", Issuer(16)), ("xai-", Issuer(16)), ("xox", Issuer(12)), ("xapp-", Issuer(10)),
    ("eyJ", Issuer(18)), (":AA", Issuer(32)), ("hooks.slack.com/services/", Issuer(8)),
    ("/api/webhooks/", Issuer(20)),

    ("mysql", Command(" -p")), ("mariadb", Command(" -p")), ("mongo", Command(" -p ")), ("sshpass", Command(" -p")),
    ("docker login", Command(" -p ")), ("podman login", Command(" -p ")), ("az login", Command(" -p ")),
    ("redis-cli", Command(" -a ")), ("sqlcmd", Command(" -P ")), ("ldap", Command(" -w ")),
    ("zip ", Command("-P ")), (" -u ", Command(":")), ("--user", Command(":")),
    ("-SecureString", Command(" ")), ("IDENTIFIED ", Command("BY ")), ("identified ", Command("by ")),

    ("://", Url), ("@tcp(", Socket), ("BEGIN ", Armour),
];

/// Before `key` or `token`, these make it a password.
pub(super) const QUALIFIERS: &str = "access account admin api app auth bearer bot client consumer crypto decryption \
    deploy encryption github hmac jwt licence license master oauth private refresh secret signing slack subscription";
/// Before `key`, these make it no secret.
pub(super) const OPEN_KEYS: &str = "cache foreign idempotency partition primary pub public sort";
/// Before `pass`, these make it a password, and not a compiler's or a test's.
pub(super) const ACCOUNTS: &str = "admin api app auth basic database db default email ftp http key ldap login mail \
    master mongo my mysql pg postgres proxy redis require root server smtp sql ssh store test user wifi";
/// Before `pin`, these make even a number outside quotes a secret.
pub(super) const PIN_OWNERS: &str =
    "access account admin atm card login master security sim unlock user wallet";
/// After the secret word, these leave the name one for the secret itself.
pub(super) const VARIANTS: &str = "base confirm confirmation default dev development key live local new old plain prod \
    production raw stage staging str string test token value";
/// At the end of a name, these make it one for something about the secret.
pub(super) const ATTRIBUTES: &str = "algorithm attr class code column description dir endpoint env error field file \
    format hint id index kind label length message method mode msg name param path pattern placeholder policy prefix \
    prompt provider regex scheme selector size text title type uri url user username var version";
/// Before the secret word, these make the name that of an action, a message or a flag.
pub(super) const ACTIONS: &str = "action ask button change confirm copy create delete edit empty enter err error \
    forget forgot generate get has hide hint icon incorrect invalid is label load lost menu message missing msg no \
    pref prompt read recover remove repeat required reset save show title toggle update use wrong";

/// What stands where a password could, in declarations, settings and manuals.
pub(super) const NON_VALUES: &str = "always argument binary boolean buffer bytes changed config default disabled \
    empty enabled encrypted failed false hashed hidden include inherit input instead integer invalid masked missing \
    never none null nullable number object omit option options optional parameter provided redacted required \
    same-origin string symbol true undefined unknown value varchar";
/// A value that holds one of these talks about a credential.
pub(super) const MENTIONS: &str = "adgangskode contrase credentials geslo hasło heslo jelsz kennwort lozinka \
    parola parole pass passe passord passphrase passwd password passwords passwort pwd salasana sandi senha token \
    wachtwoord your";
/// A phrase that holds one of these is a message.
pub(super) const MESSAGE_WORDS: &str = "an are be cannot empty enter error for from incorrect invalid missing must \
    no not of or please required should that the to too used when will with";
/// Calls and types that hand their literal on.
pub(super) const WRAPPERS: &str = "b buffer.from byte bytes f l literal new ptr r secret secret::new secretstr some \
    str string string::from u u8";
/// Calls whose second argument is the value of the name in the first.
pub(super) const SETTERS: &str = "add append define env fetch get getenv header insert option property put set setdefault \
    setenv";
/// Calls that take a user and a password.
pub(super) const LOGINS: &str = "auth authenticate credential login";
/// What a header puts between its name and the credential.
pub(super) const SCHEMES: &str = "apikey basic bearer bot key oauth token";
/// What follows these is a checksum or a public key.
pub(super) const DIGESTS: &str = "blob build checksum commit digest etag g hash id md rev sha tree uuid v x";
/// A name that ends in one of these has a random value that is no secret.
pub(super) const OPEN_NAMES: &str = "checksum cursor digest etag id integrity";
/// Text that ends where encoded data starts.
pub(super) const DATA_LEADS: [&str; 5] = ["base64,", "h1:", "ssh-rsa ", "ssh-ed25519 ", "SHA256:"];
/// How runs start that are checksums, names that a compiler mangled, or pictures.
pub(super) const DATA_PREFIXES: [&str; 11] =
    ["sha1-", "sha256-", "sha384-", "sha512-", "_Z", "__Z", "_RN", "iVBORw0K", "R0lGOD", "/9j/", "UklGR"];

/// Whether `word`, in any case, is in `list`.
pub(super) fn lists(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}

/// The last three bytes, at five bits each.
#[derive(Clone, Copy, Default)]
pub(super) struct Trigram(usize);

const TRIGRAMS: usize = 1 << 15;

/// Letters lose their case. Zero stands for all that no cue starts with, and for the start of the text.
static CODES: [u8; 256] = {
    let mut codes = [0; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        codes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => byte & 31,
            b':' | b'@' => 27,
            b'/' | b'.' => 28,
            b'-' => 29,
            b'_' | b'2' => 30,
            b' ' => 31,
            _ => 0,
        };
        byte += 1;
    }
    codes
};

/// For each trigram, the position after the first cue that starts with it, or zero.
static FIRST_CUE: [u8; TRIGRAMS] = {
    let mut table = [0; TRIGRAMS];
    let mut at = 0;
    while at < CUES.len() {
        let trigram = Trigram::of(CUES[at].0).0;
        assert!(trigram >> 10 != 0, "a cue must not match before the text starts");
        if table[trigram] == 0 {
            table[trigram] = at as u8 + 1;
        } else {
            assert!(Trigram::of(CUES[at - 1].0).0 == trigram, "cues that start alike must stand together");
        }
        at += 1;
    }
    table
};

impl Trigram {
    /// Takes in the next byte, and says whether a cue may start two bytes before it.
    #[inline]
    pub fn push(&mut self, byte: u8) -> bool {
        self.0 = self.0 << 5 | usize::from(CODES[usize::from(byte)]);
        FIRST_CUE[self.0 % TRIGRAMS] != 0
    }

    /// The cue that `text` has at `start`, where this trigram starts.
    #[inline(never)]
    pub fn cue(self, text: &str, start: usize) -> Option<(&'static str, Cue)> {
        let trigram = self.0 % TRIGRAMS;
        let candidates = CUES[usize::from(FIRST_CUE[trigram]) - 1..].iter().copied();
        candidates.take_while(|(word, _)| Self::of(word).0 == trigram).find(|&(word, cue)| {
            text.as_bytes().get(start..start + word.len()).is_some_and(|found| match cue {
                Name(_) | Pin => found.eq_ignore_ascii_case(word.as_bytes()),
                _ => found == word.as_bytes(),
            })
        })
    }

    const fn of(word: &str) -> Self {
        let bytes = word.as_bytes();
        let [first, second, third] =
            [CODES[bytes[0] as usize], CODES[bytes[1] as usize], CODES[bytes[2] as usize]];
        Self((first as usize) << 10 | (second as usize) << 5 | third as usize)
    }
}
