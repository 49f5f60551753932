"""The designer's routes. Their work is done on other threads, so that frames keep coming."""

import asyncio
from functools import cache

from aiohttp import web

from vrobot_sim.design import units
from vrobot_sim.design.files import read_document, templates
from vrobot_sim.design.schema import design_schema
from vrobot_sim.server import protocol
from vrobot_sim.server.designer.downloads import as_design, as_urdf
from vrobot_sim.server.designer.drafts import judge, preview, read_draft
from vrobot_sim.server.designer.saving import command_line, redesign_command, save_draft
from vrobot_sim.server.designer.spelling import usual_spelling
from vrobot_sim.server.designer.uploads import MOST_UPLOAD_BYTES, keep_mesh
from vrobot_sim.server.designer.workspace import Section, Workspace
from vrobot_sim.server.live import Live
from vrobot_sim.server.replies import RefusalError, read_body, read_json, reply
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.devices import device_specs


async def _workspace(live: Live, request: web.Request) -> Workspace:
    return await live.call(lambda: Workspace(live.simulation, live.run.settings, request.query.get("robot")))


def _choice(request: web.Request, key: str, *choices: str) -> str:
    if (given := request.query.get(key, choices[0])) not in choices:
        raise RefusalError("bad_request", f"{key}: choose from: {', '.join(choices)}.")
    return given


def _describe(section: Section) -> protocol.Section:
    file = str(section.file) if section.file else None
    return protocol.Section(content=section.content, label=section.label, file=file, version=section.version)


async def open_design(live: Live, request: web.Request) -> web.Response:
    workspace = await _workspace(live, request)
    robot, world = await asyncio.to_thread(lambda: (_describe(workspace.robot), _describe(workspace.world)))
    name = workspace.entrant.name if len(workspace.lineup) > 1 else None
    return reply(protocol.Opened(folder=str(workspace.folder), name=name, robot=robot, world=world))


@cache
def _catalogue() -> protocol.Catalogue:
    dimensions = [each for each in vars(units).values() if isinstance(each, units.Dimension) and each.bare_unit]
    return protocol.Catalogue(
        schema=design_schema(device_specs()),
        units={it.bare_unit: {unit: it.from_si(it.to_si(1, unit)) for unit in it.units} for it in dimensions},
        templates={
            name: usual_spelling(read_document(path, "robot").content)["robot"]
            for name, path in templates("robot").items()
        },
        most_upload_bytes=MOST_UPLOAD_BYTES,
    )


async def catalogue(_live: Live, _request: web.Request) -> web.Response:
    return reply(await asyncio.to_thread(_catalogue))


async def check(live: Live, request: web.Request) -> web.Response:
    draft, workspace = read_draft(await read_json(request)), await _workspace(live, request)
    return reply(await asyncio.to_thread(lambda: preview(workspace, judge(workspace, draft), live.geometry)))


async def save(live: Live, request: web.Request) -> web.Response:
    body = await read_json(request)
    draft, versions, name = read_draft(body), body.get("versions", {}), body.get("name")
    if not isinstance(versions, dict) or not isinstance(name, str | None):
        raise RefusalError("bad_request", 'versions is as in {"robot": "...", "world": "..."}, and name is text.')
    async with live.redesigning:
        workspace = await _workspace(live, request)
        if name is not None and (template := body.get("template")) is not None:
            await asyncio.to_thread(workspace.start_from, str(template))
        outcome = await asyncio.to_thread(save_draft, workspace, draft, versions, name, body.get("overwrite") is True)
        command = await asyncio.to_thread(redesign_command, workspace, outcome, draft)
        _, warnings = await live.call(lambda: live.run.runner.carry_out(command))
    if outcome.fresh.rate != live.simulation.rate:
        warnings.append(f"This run keeps its {live.simulation.rate:g} steps a second. The new rate is for the next.")
    files, again = list(map(str, outcome.files)), command_line(outcome.fresh)
    if files:
        logger.info("Saved %s. To run it again: %s", ", ".join(files), again)
    return reply(protocol.Saved(files=files, name=outcome.name, command=again, warnings=warnings))


async def download(live: Live, request: web.Request) -> web.Response:
    wanted = _choice(request, "format", "design", "urdf")
    draft, workspace = read_draft(await read_json(request)), await _workspace(live, request)

    def make() -> tuple[str, bytes]:
        robot, world = judge(workspace, draft).sound()
        return as_urdf(robot) if wanted == "urdf" else as_design(robot, world, workspace.folder)

    name, content = await asyncio.to_thread(make)
    return web.Response(body=content, headers={"Content-Disposition": f'attachment; filename="{name}"'})


async def upload(live: Live, request: web.Request) -> web.Response:
    kind, content = _choice(request, "for", "robot", "world"), await read_body(request, MOST_UPLOAD_BYTES)
    workspace = await _workspace(live, request)
    name = request.query.get("name", "")
    return reply({"file": await asyncio.to_thread(lambda: keep_mesh(getattr(workspace, kind).folder, name, content))})
