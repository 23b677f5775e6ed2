class WavesmithError(RuntimeError):
    """Wavesmith could not be started, refused a kernel, or stopped one in the emulator."""
