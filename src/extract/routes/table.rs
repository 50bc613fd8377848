//! How each framework declares its routes.

use super::rule::{
    Argument, Effect::*, Form::*, Framework, Paths, Place, Proof, Rule, Sign, Verb::*, at, key,
};
use crate::language::Language;

/// The verb of a route that takes any.
pub(super) const ANY: &str = "ANY";
/// That of one declaration which stands for a resource's usual routes: list, show, create, update and delete.
pub(super) const RESOURCE: &str = "RESOURCE";

const LAST: Argument = Argument("", Place::Last);
const OWN_KEY: Argument = Argument("", Place::Key);
const NONE: Argument = key("");

#[rustfmt::skip]
pub(super) static FRAMEWORKS: [Framework; 14] = [
    // Express, Koa, Fastify and Hono.
    Framework {
        family: Language::TypeScript,
        sign: Sign::new(r#"\.(?:get|post|put|patch|delete|del|all|options|head)(?:<[^;=]*>)?\(\s*\[?\s*["'`][/*]|\.route[(<]|[rR]outer\.register\(|\.on\(\s*\[?["'][A-Z]{3,7}["']|(?:[rR]outer|[rR]outes|[aA]pp|fastify)\s*\.(?:get|post|put|patch|delete|all)[(<]"#)
            // Its `router` sends requests.
            .unless("@inertiajs/"),
        routers: "*router *routes route app *App server fastify",
        proof: Proof::RouterOrHandler,
        paths: Paths::Written,
        rules: &[
            Rule::new(Method, Route, "get post put patch delete all options head").target(LAST.or("handler")),
            Rule::new(Method, Route, "del").verb(Fixed("DELETE")),
            Rule::new(Method, Route, "on").verb(Listed(at(0), "")).path(at(1)),
            Rule::new(Method, Route, "route").verb(Listed(key("method"), "")).path(key("url path")).target(key("handler")),
            Rule::new(Method, Route, "register").verb(Listed(at(1), "")),
            Rule::new(Method, Mount, "use route"),
            Rule::new(Method, Mount, "register").path(key("prefix")).target(at(0)),
            Rule::new(Method, Router, "route basePath"),
            Rule::new(Method, Prefix, "prefix"),
            Rule::new(Function, Router, "express Router KoaRouter createRouter Hono OpenAPIHono fastify Fastify").path(key("prefix")),
        ],
    },
    // NestJS.
    Framework {
        family: Language::TypeScript,
        sign: Sign::new(r"@(?:Get|Post|Put|Patch|Delete|All|Options|Head|Sse)\("),
        routers: "",
        proof: Proof::Name,
        paths: Paths::Rooted,
        rules: &[
            Rule::new(Annotation, Route, "Get Post Put Patch Delete All Options Head"),
            Rule::new(Annotation, Route, "Sse").verb(Fixed("GET")),
            Rule::new(Annotation, Path, "Controller").path(at(0).or("path")),
        ],
    },
    // tRPC, which serves a query on GET and a mutation on POST.
    Framework {
        family: Language::TypeScript,
        sign: Sign::new(r"rocedure(?:\([^()]*\))?\s*\.(?:input|output|meta|use|query|mutation|subscription)\("),
        routers: "*procedure",
        proof: Proof::Router,
        paths: Paths::Dotted,
        rules: &[
            Rule::new(Method, Route, "query subscription").verb(Fixed("GET")).path(OWN_KEY),
            Rule::new(Method, Route, "mutation").verb(Fixed("POST")).path(OWN_KEY),
            Rule::new(Function, Mount, "router createRouter createTRPCRouter").path(OWN_KEY).target(NONE),
        ],
    },
    // Django, and the routers of its REST framework.
    Framework {
        family: Language::Python,
        sign: Sign::new(r"urlpatterns|urls import [^\n]*(?:path|url\b|\()|outer\.register\("),
        routers: "*router*",
        proof: Proof::Router,
        paths: Paths::Joined,
        rules: &[
            Rule::new(Function, Include, "path re_path url").path(at(0).or("route")).target(at(1).or("view")),
            Rule::new(Function, Route, "path re_path url").path(at(0).or("route")).target(at(1).or("view")),
            Rule::new(Method, Route, "register").verb(Fixed(RESOURCE)).path(at(0).or("prefix")).target(at(1).or("viewset")),
        ],
    },
    // Flask and FastAPI.
    Framework {
        family: Language::Python,
        sign: Sign::new(r"@[\w.]+\.(?:route|api_route|get|post|put|delete|head|options|websocket)\(|\.patch\(\s*.(?:/|.[,)])|\.add_(?:url_rule|api_route|resource)\("),
        routers: "",
        proof: Proof::Slash,
        paths: Paths::Strict,
        rules: &[
            Rule::new(Annotation, Route, "get post put patch delete head options websocket").path(at(0).or("path rule")),
            Rule::new(Annotation, Route, "route api_route").verb(Listed(key("methods"), "GET")).path(at(0).or("path rule")),
            Rule::new(Method, Route, "add_url_rule").verb(Listed(key("methods"), "GET")).path(at(0).or("rule")).target(at(2).or("view_func")),
            Rule::new(Method, Route, "add_api_route").verb(Listed(key("methods"), "GET")).path(at(0).or("path")).target(at(1).or("endpoint")),
            Rule::new(Method, Route, "add_resource").path(at(1)).target(at(0)),
            Rule::new(Function, Router, "*Blueprint *Router").path(key("url_prefix prefix")),
            Rule::new(Method, Mount, "register_blueprint include_router").path(key("url_prefix prefix")).target(at(0)),
        ],
    },
    // Rails. A file that `draw` takes in has no sign but its folder.
    Framework {
        family: Language::Ruby,
        sign: Sign::new(r"\.routes\.(?:draw|append|prepend)\b|\A(?:\S*/)?config/routes/\S+\z"),
        routers: "",
        proof: Proof::Name,
        paths: Paths::Rooted,
        rules: &[
            Rule::new(Command, Route, "get post put patch delete options").target(key("to")),
            Rule::new(Command, Route, "match").verb(Listed(key("via"), ANY)).target(key("to")),
            Rule::new(Command, Route, "root").verb(Fixed("GET")).path(NONE).target(at(0).or("to")),
            Rule::new(Command, Resources, "resources resource"),
            Rule::new(Command, Namespace, "namespace").path(at(0).or("path")),
            Rule::new(Command, Scope, "scope").path(at(0).or("path")),
            Rule::new(Command, Controller, "controller"),
            Rule::new(Command, Member, "member collection"),
        ],
    },
    // Laravel.
    Framework {
        family: Language::Php,
        sign: Sign::new(r"Route::|\$router->"),
        routers: "Route $router",
        proof: Proof::Router,
        paths: Paths::Rooted,
        rules: &[
            Rule::new(Method, Route, "get post put patch delete options any"),
            Rule::new(Method, Route, "match").verb(Listed(at(0), ANY)).path(at(1)),
            Rule::new(Method, Route, "view").verb(Fixed("GET")).target(NONE),
            Rule::new(Method, Route, "redirect permanentRedirect").target(NONE),
            Rule::new(Method, Route, "resource apiResource").verb(Fixed(RESOURCE)).target(at(1)),
            Rule::new(Method, Router, "prefix"),
            Rule::new(Method, Controller, "controller"),
            Rule::new(Method, Mount, "group").path(key("prefix")).target(NONE),
        ],
    },
    // Symfony's attributes.
    Framework {
        family: Language::Php,
        sign: Sign::new(r"#\[\s*(?:\w+\\)*Route\("),
        routers: "",
        proof: Proof::Name,
        paths: Paths::Rooted,
        rules: &[Rule::new(Annotation, Route, "Route").verb(Listed(key("methods"), ANY)).path(at(0).or("path"))],
    },
    // Spring.
    Framework {
        family: Language::Java,
        sign: Sign::new(r"@(?:Request|Get|Post|Put|Patch|Delete)Mapping"),
        routers: "",
        proof: Proof::Name,
        paths: Paths::Rooted,
        rules: &[
            Rule::new(Annotation, Route, "GetMapping PostMapping PutMapping PatchMapping DeleteMapping").path(at(0).or("value path")),
            Rule::new(Annotation, Route, "RequestMapping").verb(Listed(key("method"), ANY)).path(at(0).or("value path")),
            Rule::new(Annotation, Client, "FeignClient"),
        ],
    },
    // Jakarta REST.
    Framework {
        family: Language::Java,
        sign: Sign::new(r"import (?:javax|jakarta)\.ws\.rs\.(?:\*|GET|POST|PUT|PATCH|DELETE)"),
        routers: "",
        proof: Proof::Name,
        paths: Paths::Rooted,
        rules: &[
            Rule::new(Annotation, Route, "GET POST PUT PATCH DELETE HEAD OPTIONS"),
            Rule::new(Annotation, Path, "Path").path(at(0).or("value")),
            Rule::new(Annotation, Client, "RegisterRestClient"),
        ],
    },
    // ASP.NET's attributes and minimal APIs.
    Framework {
        family: Language::CSharp,
        sign: Sign::new(r"[\[ ](?:Http(?:Get|Post|Put|Patch|Delete|Head|Options)[\](,]|Route\()|\[(?:Rest|Http)(?:Get|Post|Put|Patch|Delete)|\.Map(?:Get|Post|Put|Patch|Delete|Methods)\("),
        routers: "",
        proof: Proof::Name,
        paths: Paths::Templated,
        rules: &[
            Rule::new(Annotation, Route, "HttpGet HttpPost HttpPut HttpPatch HttpDelete HttpHead HttpOptions").path(at(0).or("template")),
            Rule::new(Annotation, Path, "Route RoutePrefix *ApiRoute VersionedRoute").path(at(0).or("template")),
            // A project's own attributes are defined in other files, so their names must tell what they do.
            Rule::new(Annotation, Route, "*GetById *PutById *PatchById *DeleteById").verb(Worded).usual_path("{id}"),
            Rule::new(Annotation, Route, "RestGet* RestPost* RestPut* RestPatch* RestDelete*").verb(Worded),
            Rule::new(Annotation, Route, "HttpGet* HttpPost* HttpPut* HttpPatch* HttpDelete*").verb(Worded),
            // ASP.NET's own gives no path.
            Rule::new(Annotation, Path, "ApiController").path(NONE),
            Rule::new(Annotation, Path, "*ApiController V1*Controller V2*Controller V3*Controller V4*Controller V5*Controller").usual_path("[controller]"),
            Rule::new(Method, Route, "MapGet MapPost MapPut MapPatch MapDelete").path(at(0).or("pattern")).target(LAST.or("handler")),
            Rule::new(Method, Route, "MapMethods").verb(Listed(at(1), ANY)),
            Rule::new(Method, Router, "MapGroup"),
        ],
    },
    // net/http, gorilla/mux, chi and Gin.
    Framework {
        family: Language::Go,
        sign: Sign::new(r#"\.(?:Handle|HandleFunc|Method|MethodFunc|GET|POST|PUT|PATCH|DELETE|Any)\(|\.(?:Get|Post|Put|Patch|Delete|Head|Options)\(\s*(?:[\w.]+ ?\+ ?)?["`]/"#),
        routers: "*router *mux",
        proof: Proof::Statement,
        paths: Paths::Rooted,
        rules: &[
            Rule::new(Method, Route, "Get Post Put Patch Delete Head Options GET POST PUT PATCH DELETE HEAD OPTIONS Any"),
            Rule::new(Method, Route, "Handle Method MethodFunc Match").verb(Listed(at(0), "")).path(at(1)),
            Rule::new(Method, Route, "Handle HandleFunc").verb(Around),
            Rule::new(Method, Mount, "Route Mount"),
            Rule::new(Method, Router, "Group PathPrefix"),
            Rule::new(Function, Router, "NewRouter NewServeMux").path(NONE),
        ],
    },
    // Huma, whose `Register` a project often wraps under the same name.
    Framework {
        family: Language::Go,
        sign: Sign::new(r"danielgtaylor/huma"),
        routers: "huma",
        proof: Proof::Router,
        paths: Paths::Rooted,
        rules: &[
            Rule::new(Method, Route, "Register").verb(Listed(key("Method"), ANY)).path(key("Path")).router(at(0)),
            Rule::new(Function, Route, "Register register").verb(Listed(key("Method"), ANY)).path(key("Path")).router(at(0)),
            Rule::new(Method, Route, "Get Post Put Patch Delete").path(at(1)).router(at(0)),
            Rule::new(Method, Router, "NewGroup").path(at(1)).router(at(0)),
        ],
    },
    // Axum and Actix.
    Framework {
        family: Language::Rust,
        sign: Sign::new(r#"\.route(?:_service)?\(|resource\("|#\[(?:\w+::)?(?:get|post|put|patch|delete|head|options|route)\(\s*""#),
        routers: "",
        proof: Proof::Slash,
        paths: Paths::Rooted,
        rules: &[
            Rule::new(Annotation, Route, "get post put patch delete head options"),
            Rule::new(Annotation, Route, "route").verb(Listed(key("method"), ANY)),
            Rule::new(Method, Route, "route").verb(InTarget),
            Rule::new(Method, Route, "route_service"),
            Rule::new(Method, Route, "to").path(NONE),
            Rule::new(Method, Mount, "nest"),
            Rule::new(Method, Mount, "merge service configure").path(NONE),
            Rule::new(Function, Router, "scope resource"),
        ],
    },
];

/// A framework whose routes are the paths of its files.
pub(super) struct Layout {
    /// The folder that paths start from.
    pub top: &'static str,
    /// Patterns for the files' names. If they are not `*`, the name is no part of the path.
    pub files: &'static str,
    /// What the path must start with, and one of the words that the file must hold. Other tools use such folders too.
    pub start: &'static str,
    pub words: &'static [&'static str],
    /// The exports that serve requests, each with its verb. Every member of an object is a route of its own.
    pub exports: &'static [(&'static str, &'static str)],
}

#[rustfmt::skip]
const BY_VERB: &[(&str, &str)] = &[
    ("GET", "GET"), ("POST", "POST"), ("PUT", "PUT"), ("PATCH", "PATCH"), ("DELETE", "DELETE"), ("HEAD", "HEAD"),
    ("OPTIONS", "OPTIONS"), ("fallback", ANY),
];
const PAGE: &[(&str, &str)] = &[("default", "GET")];

/// Next.js and SvelteKit. The first that fits a file applies.
#[rustfmt::skip]
pub(super) static LAYOUTS: [Layout; 7] = [
    Layout { top: "app", files: "route.js route.ts route.jsx route.tsx", start: "", words: &[""], exports: BY_VERB },
    Layout { top: "app", files: "page.js page.ts page.jsx page.tsx", start: "", words: &[""], exports: PAGE },
    Layout { top: "routes", files: "+server.js +server.ts", start: "", words: &[""], exports: BY_VERB },
    Layout { top: "routes", files: "+page.server.js +page.server.ts", start: "", words: &[""], exports: &[("load", "GET"), ("actions", "POST")] },
    Layout { top: "routes", files: "+page.svelte +page@*.svelte", start: "", words: &[""], exports: PAGE },
    Layout { top: "pages", files: "*", start: "api/", words: &["req", "next", "Next", "andler"], exports: &[("default", ANY)] },
    Layout { top: "pages", files: "*", start: "", words: &["from \"next", "from 'next", "(\"next/", "('next/", "getServerSideProps", "getStaticProps"], exports: PAGE },
];
