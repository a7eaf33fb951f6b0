# Installs the driver that package.json names into $BUILD/browser, where browsers.mjs finds it.
install_driver() {
    local wanted=${BASH_SOURCE[0]%/*}/package.json

    export DRIVER=$BUILD/browser
    cmp -s "$wanted" "$DRIVER/installed" && return
    mkdir -p "$DRIVER"
    cp "$wanted" "$DRIVER"
    npm install --prefix "$DRIVER" --ignore-scripts --no-audit --no-fund --loglevel=error >&2
    cp "$wanted" "$DRIVER/installed"
}
