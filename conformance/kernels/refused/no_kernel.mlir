// error: no kernel
func.func @host() {
  return
}
