//! Routes as symbols: each framework's forms, and what only looks like them.

use pi_project_map::model::{Role, Symbol, SymbolKind};

use crate::support::facts;

fn routes(path: &str, source: &str) -> Vec<Symbol> {
    let symbols = facts(path, source).outline.unpack().symbols;
    symbols.into_iter().filter(|symbol| symbol.kind == SymbolKind::Route).collect()
}

/// Each route is its lines, name and signature.
#[track_caller]
fn check(path: &str, source: &str, expected: &[&str]) {
    for source in [source.to_owned(), ["\u{feff}", &source.replace('\n', "\r\n")].concat()] {
        let line = |it: &Symbol| format!("{}-{} {}{}", it.line, it.end_line, it.name, it.signature);
        assert_eq!(routes(path, &source).iter().map(line).collect::<Vec<_>>(), expected);
    }
    // A file that is being written is cut anywhere.
    (0..source.len())
        .filter(|&end| source.is_char_boundary(end))
        .for_each(|end| drop(routes(path, &source[..end])));
}

#[test]
fn express_and_koa() {
    check(
        "server.js",
        "const app = express(), pets = new Router({ prefix: '/pets' });
pets.get('/:id', auth, async (ctx) => {
  ctx.body = load(ctx);
});
pets.route('/:id/photo').put(auth, upload).delete(wrapAsync(photos.remove));
app.use('/v1', pets.routes());
app.all(['/a', `/b/${version}`], fallback);
router.post('pets.adopt', rateLimit(), adopt);",
        &[
            "2-4 GET /v1/pets/:id",
            "5-5 PUT /v1/pets/:id/photo → upload",
            "5-5 DELETE /v1/pets/:id/photo → photos.remove",
            "7-7 ANY /a → fallback",
            "7-7 ANY /b/{version} → fallback",
            "8-8 POST pets.adopt → adopt",
        ],
    );
}

#[test]
fn fastify_and_hono() {
    check(
        "server.ts",
        "async function admin(f) {
  f.get<{ Params: Id }>('/users', { schema }, async (request) => 1);
  f.route({ method: ['PUT', 'PATCH'], url: '/me', handler: (request) => 2 });
}
fastify.register(admin, { prefix: '/admin' });
const books = new Hono().basePath('/books')
  .get('/', list)
  .on('DELETE', '/:id', remove);",
        &[
            "2-2 GET /admin/users",
            "3-3 PUT /admin/me",
            "3-3 PATCH /admin/me",
            "7-7 GET /books → list",
            "8-8 DELETE /books/:id → remove",
        ],
    );
}

#[test]
fn a_wrapped_handler_may_start_with_any_letter() {
    check("server.js", "const app = express();\napp.get('/a', wrap(écouter));", &["2-2 GET /a → écouter"]);
}

#[test]
fn an_empty_list_is_no_handler() {
    let found = routes("server.js", "function f() { g(); }\nconst app = express();\napp.get('/a', []);");
    assert_eq!(found.iter().map(|route| route.references.len()).collect::<Vec<_>>(), [0]);
}

#[test]
fn requests_and_look_ups_are_no_routes() {
    check(
        "client.ts",
        "axios.get('/pets', options);
api.post('/pets', pet);
const answer = await server.post('/pets', pet);
request(app).get('/pets').expect(200, done);
$.get('/pets', (data) => show(data));
http.get('/pets', (error, response) => show(response));
cache.get('/pets', fallback); app.get('env'); router.delete(key);
// app.get('/old', handler);
const help = \"app.get('/doc', handler)\";",
        &[],
    );
    check("client.go", "package c\nfunc f() {\n\terr := c.Post(\"/pets\", body)\n\th.Get(\"/x\")\n}", &[]);
    check("mocks.py", "@app.route\n@mock.patch('/etc/x')\n@cache.get('key')\ndef f(): pass", &[]);
    check("Pets.java", "@FeignClient(\"p\") interface Pets { @GetMapping(\"/pets\") List<Pet> all(); }", &[]);
    check("Form.js", "import { router } from '@inertiajs/vue3';\nrouter.post('/pets', form);", &[]);
    check("server.test.js", "app.get('/pets', list);", &[]);
    check("test/server.js", "app.get('/pets', list);", &[]);
    check("src/pages/Pets.tsx", "export default function Pets() {}", &[]);
}

#[test]
fn nest_and_trpc() {
    check(
        "pets.controller.ts",
        "@Controller('pets')
export class PetsController {
  @Get(':id')
  @Auth()
  async show(@Param('id') id: string): Promise<{ a: 1 }> {
    return 1;
  }
  @Post() add() {}
}",
        &["3-7 GET /pets/:id → PetsController.show", "8-8 POST /pets → PetsController.add"],
    );
    check(
        "api.ts",
        "const pets = router({
  list: publicProcedure
    .query(() => db.query('x')),
  toys: router({ add: t.procedure.input(toy).mutation(addToy) }),
});
export const root = router({ pet: pets });",
        &["2-3 GET pet.list", "4-4 POST pet.toys.add → addToy"],
    );
}

#[test]
fn next_and_sveltekit() {
    let verbs = "export async function GET() {\n}\nexport { save as PUT } from './x';";
    check(
        "packages/app/src/app/(shop)/pets/[id]/route.ts",
        verbs,
        &["1-2 GET /pets/[id] → GET", "3-3 PUT /pets/[id] → save"],
    );
    check("app/_parts/route.ts", verbs, &[]);
    check("app/page.tsx", "export default function Home() {}", &["1-1 GET / → Home"]);
    check("pages/api/pets/index.js", "export default function pets(req) {}", &["1-1 ANY /api/pets → pets"]);
    check("pages/about.js", "import Link from 'next/link';\nexport default () => 1", &["2-2 GET /about"]);
    check("src/routes/pets/+server.ts", "export const POST = () => 1", &["1-1 POST /pets → POST"]);
    check("src/routes/pets/+page.svelte", "<p>\n</p>", &["1-1 GET /pets"]);
    check(
        "src/routes/login/+page.server.js",
        "export const actions = {\n  leave: async () => {},\n};",
        &["2-2 POST /login?/leave → actions.leave"],
    );
}

#[test]
fn django_flask_and_fastapi() {
    check(
        "urls.py",
        "router = DefaultRouter(); router.register(r'pets', PetViewSet)
extra = [re_path(r'^feed/$', login_required(views.feed))]
urlpatterns = [
    path('', views.Home.as_view(), name='home'),
    path('api/', include(router.urls)),
    path('pets/<int:pk>/', include([path('edit/', views.edit), *extra])),
    path('shop/', include('shop.urls')),
]",
        &[
            "1-1 RESOURCE /api/pets → PetViewSet",
            "2-2 ANY /pets/<int:pk>/feed/ → views.feed",
            "4-4 ANY / → views.Home",
            "6-6 ANY /pets/<int:pk>/edit/ → views.edit",
        ],
    );
    check(
        "views.py",
        "bp = AdminBlueprint('pets', __name__, url_prefix='/pets')
@bp.route('/', methods=['GET', 'POST'])
@login_required
def index():
    return 1

def make():
    @api.delete(path='/{id}')
    async def remove(id): pass
    app.include_router(bp, prefix='/v2')",
        &["2-5 GET /v2/pets/ → index", "2-5 POST /v2/pets/ → index", "8-9 DELETE /{id} → remove"],
    );
}

#[test]
fn rails() {
    check(
        "config/routes.rb",
        "Rails.application.routes.draw do
  root 'home#index'
  namespace :admin do
    resources :categories, only: %i[index show] do
      member do
        post :hide
      end
      get 'search', on: :collection
      resource :profile
    end
  end
  match '/in' => 'user_sessions#new',
    via: [:get, :post]
end",
        &[
            "2-2 GET / → HomeController.index",
            "4-4 RESOURCE /admin/categories → Admin.CategoriesController",
            "6-6 POST /admin/categories/:id/hide → Admin.CategoriesController.hide",
            "8-8 GET /admin/categories/search → Admin.CategoriesController.search",
            "9-9 RESOURCE /admin/categories/:category_id/profile → Admin.ProfilesController",
            "12-13 GET /in → UserSessionsController.new",
            "12-13 POST /in → UserSessionsController.new",
        ],
    );
    assert_eq!(
        routes("config/routes/a.rb", "resources :a, except: [:new, :edit]")[0].doc,
        "All but new, edit."
    );
}

#[test]
fn laravel() {
    check(
        "routes/web.php",
        "<?php
Route::prefix('admin')->middleware('auth')->group(function () {
    Route::get('/pets/{id}', [Admin\\PetController::class, 'show']);
    Route::group(['prefix' => 'old'], function () {
        Route::post('toys', 'ToyController@store');
    });
});
Route::controller(CartController::class)->group(fn () => Route::put('cart', 'save'));
Route::apiResource('tags', TagController::class);",
        &[
            "3-3 GET /admin/pets/{id} → Admin.PetController.show",
            "5-5 POST /admin/old/toys → ToyController.store",
            "8-8 PUT /cart → CartController.save",
            "9-9 RESOURCE /tags → TagController",
        ],
    );
}

#[test]
fn spring_and_asp_net() {
    check(
        "Pets.java",
        "@RestController @RequestMapping(\"/pets\")
class Pets {
  static final String ONE = \"/{id}\";
  @RequestMapping(value = ONE, method = RequestMethod.PUT)
  public @ResponseBody List<Pet> save(@RequestBody Pet pet) {
  }
}",
        &["4-6 PUT /pets/{id} → Pets.save"],
    );
    check(
        "Pets.kt",
        "class Pets(val db: Db) {\n  @GetMapping(\"pets\", produces = [JSON])\n  fun all() =\n    db.all()\n\n  fun other() {}\n}",
        &["2-4 GET /pets → Pets.all"],
    );
    check(
        "Pets.cs",
        "[ApiController, Route(\"api/[controller]\")]
public class PetsController : ControllerBase {
    [HttpGet(\"{id:int}\", Name = \"One\")]
    public async Task<(Pet, int)> Show(int id) => 1;
    [HttpPost]
    [Route(\"~/adopt\")]
    public void Adopt() {
    }
}
static class Toys {
    static void Map(WebApplication app) {
        var toys = app.MapGroup(\"/toys\").WithTags(\"x\");
        toys.MapDelete(\"/{id}\", Remove);
    }
}",
        &[
            "3-4 GET /api/Pets/{id:int} → PetsController.Show",
            "5-8 POST /adopt → PetsController.Adopt",
            "13-13 DELETE /toys/{id} → Remove",
        ],
    );
}

#[test]
fn go() {
    check(
        "server.go",
        "package s
func (s *Server) routes() {
	mux.HandleFunc(\"GET /pets/{id}\", s.show)
	mux.Handle(\"/old\", http.HandlerFunc(old)).Methods(http.MethodPost)
	r.Route(\"/toys\", func(r chi.Router) {
		r.With(auth).Put(\"/{id}\", func(w http.ResponseWriter, r *http.Request) {
		})
		r.Mount(\"/admin\", s.admin())
	})
	v1 := engine.Group(\"/v1\")
	v1.GET(\"\", auth, index)
}
func (s *Server) admin() http.Handler {
	v1.Delete(\"/all\", s.wipe)
}",
        &[
            "3-3 GET /pets/{id} → s.show",
            "4-4 POST /old → old",
            "6-7 PUT /toys/{id}",
            "11-11 GET /v1 → index",
            "14-14 DELETE /toys/admin/all → s.wipe",
        ],
    );
}

#[test]
fn axum_and_actix() {
    check(
        "src/web.rs",
        "fn app() -> Router {
    let pets = Router::new().route(\"/{id}\", get(pets::show).delete(remove));
    Router::new().nest(\"/pets\", pets).route(\"/\", get(|| async { 1 }))
}
fn config(cfg: &mut ServiceConfig) {
    cfg.service(web::scope(\"/v1\").service(web::resource(\"/toys\").route(web::post().to(add))).service(ping));
}
#[get(\"/ping\")]
pub async fn ping() -> impl Responder {
}
mod tests { fn app() { Router::new().route(\"/mock\", get(mock)); } }",
        &[
            "2-2 GET /pets/{id} → pets.show",
            "2-2 DELETE /pets/{id} → remove",
            "3-3 GET /",
            "6-6 POST /v1/toys → add",
            "8-10 GET /v1/ping → ping",
        ],
    );
}

#[test]
fn a_route_holds_its_handler_and_the_calls_in_an_inline_one() {
    let found = routes(
        "a.js",
        "function setUp() {\n  app.get('/a', limit(), (req) => load());\n  app.put('/a', pets.save);\n}",
    );
    assert_eq!(found[0].callees().collect::<Vec<_>>(), ["load"]);
    let [handler] = &found[1].references[..] else { panic!("{:?}", found[1].references) };
    assert_eq!(
        (&*handler.name, handler.role, handler.line, handler.column),
        ("pets.save", Role::Value, 3, 21)
    );
}

#[test]
fn a_token_in_a_path_is_not_shown() {
    let token = ["ghp", "_", "Zq81LmN4vB7xC2kD9fG5hJ3wE6rT0yUaP1sO"].concat();
    let source = format!(
        "const HOOK_SECRET = 'plum7harbor';\napp.post('/hook/{token}', a);\napp.post(`/in/${{HOOK_SECRET}}`, b);"
    );
    let found = routes("a.js", &source);
    assert!(
        found[0].name.starts_with("POST /hook/") && !found[0].name.contains(&token[4..]),
        "{}",
        found[0].name
    );
    assert_eq!(found[1].name, "POST /in/{HOOK_SECRET}");
}

#[test]
fn symfony() {
    check(
        "src/Hens.php",
        "<?php
#[Route('/hens', name: 'hens_')]
final class Hens extends Base {
    #[IsGranted('edit')]
    #[Route(methods: ['PUT', 'PATCH'], path: '/{id}', requirements: ['id' => '.+'])]
    public function save(int $id): Response
    {
    }
    #[Route(['en' => '/eggs', 'nl' => '/eieren'])]
    public function eggs() {}
}
#[Route('/ping', methods: 'GET')]
class Ping {
    public function __invoke() {}
}",
        &[
            "5-8 PUT /hens/{id} → Hens.save",
            "5-8 PATCH /hens/{id} → Hens.save",
            "9-10 ANY /hens/eggs → Hens.eggs",
            "9-10 ANY /hens/eieren → Hens.eggs",
            "12-14 GET /ping → Ping.__invoke",
        ],
    );
}

#[test]
fn huma() {
    check(
        "api.go",
        r#"package api
import "github.com/danielgtaylor/huma/v2"
func mount(api huma.API) {
	huma.Register(api, huma.Operation{Method: http.MethodPut, Path: "/hens/{id}"}, save)
	admin := huma.NewGroup(api, "/admin")
	Register(admin, huma.Operation{
		Method: "DELETE",
		Path:   "/eggs",
	}, drop)
	huma.Get(admin, "/coops", list)
	cache.Get(ctx, "/coops", &coops)
}"#,
        &["4-4 PUT /hens/{id} → save", "6-9 DELETE /admin/eggs → drop", "10-10 GET /admin/coops → list"],
    );
}

#[test]
fn a_project_s_own_attributes_go_by_their_names() {
    check(
        "Hens.cs",
        r#"[V2ApiController]
class HenController : Controller {
    [HttpGet("eggs")] public int Eggs() { }
    [RestPostById] public int Add() { }
    [RestDeleteById] public int Drop(int id) { }
}
[V2ApiController("coop/door")]
class DoorController { [HttpGet] public int Show() { } }
[V2ApiController, Route("yard")]
class RunController { [HttpGet] public int Show() { } }
[ApiController]
class FoxController { [HttpGet("den")] public int Den() { } }"#,
        &[
            "3-3 GET /Hen/eggs → HenController.Eggs",
            "4-4 POST /Hen → HenController.Add",
            "5-5 DELETE /Hen/{id} → HenController.Drop",
            "8-8 GET /coop/door → DoorController.Show",
            "10-10 GET /yard → RunController.Show",
            "12-12 GET /den → FoxController.Den",
        ],
    );
}

#[test]
fn the_word_next_is_no_sign_of_next_js() {
    check("src/pages/Form.vue", "<script>\nimport a from 'next-tick'\nexport default {}\n</script>", &[]);
    check("src/pages/Form.jsx", "export default function Form() { go('next') }", &[]);
}
