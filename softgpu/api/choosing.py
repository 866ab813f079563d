"""`--device` as a filter: only the images that a GPU would load."""

from softgpu.api.options import Targets
from softgpu.api.session import Session


def keep_only(session: Session, device: Targets | None, with_failing: bool = False) -> None:
    """From now on, the session admits only what the device would load. Finding that takes a pass.

    `with_failing` also admits the images that HIP would choose and then refuse.
    """
    if device is None:
        return
    # Most runs name no device, and start sooner without the rules of `check`.
    from softgpu.api.check import chosen_images
    from softgpu.api.devices import resolve_devices

    devices = resolve_devices(device)
    targets, session.targets = session.targets, None
    chosen = chosen_images(session, devices, with_failing)
    session.targets = targets
    session.start_over(devices, chosen)
