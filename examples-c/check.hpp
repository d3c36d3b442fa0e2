// How the C++ examples stop on a failure.
#ifndef CHECK_HPP
#define CHECK_HPP

#include <cstdio>
#include <cstdlib>
#include <spvlower.hpp>

inline void check(const spvlower::Status &status) {
  if (status) return;
  std::fputs(status.error(), stderr);
  std::exit(1);
}

template <class T>
T checked(spvlower::Result<T> result) {
  check(result);
  return std::move(*result);
}

#endif
